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

/* `lower_bound` is for `proof_positions`: no win has fewer moves. That is the length of the one
 * returned, unless a limit stopped the search. */
typedef struct {
    const uintptr_t *python; /* see eightoff/objects.h */
    eightoff_limits limits;
    int64_t proof_positions; /* once there is a win, how many to visit for the shortest; or -1 */
    int verdict, lower_bound;
} eightoff_call;

/* Takes a Position's fields, and so needs the GIL. Returns the tuple of moves, or None if the
 * fields are no position. Cards that are not in them are home. */
void *eightoff_solve(void *columns, void *cells, eightoff_call *call);
