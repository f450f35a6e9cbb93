/* The complete Eight Off search. Python reads these declarations too. */
#pragma once
#include <stdint.h>

enum { EIGHTOFF_SOLVED, EIGHTOFF_UNSOLVABLE, EIGHTOFF_GAVE_UP };

typedef struct {
    uint32_t positions;
    double seconds;
    uint64_t bytes;
    int shorten;
    void (*alive)(void); /* called now and then during a long search */
} eightoff_limits;

/* Returns the address of the PyMethodDef of `solve` in eightoff.c. `parts_of_python` are the fields
 * of `python` in eightoff/objects.h. */
uintptr_t eightoff_method(const uintptr_t *parts_of_python);
