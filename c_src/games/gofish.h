/* Solving Quantum Go Fish. Compile with -DPLAYERS=2, 3 or 4. Python reads these declarations too.
 *
 * With -DFOR_THEMSELVES, each player plays for themselves, as gofish/outcomes.h describes.
 *
 * The solution is a table in the caller's memory. It holds no pointers, so it can be saved. */
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef struct gofish_solver gofish_solver;

/* Seats count from the player to move. In `forced`, bit k says that seat k can force a win whatever
 * the others do, and bit 4 + k that the others together can force a win for one of themselves. */
typedef struct {
    int forced;
    int turns;        /* that a forced win takes at most */
    float chances[4]; /* as gofish/chances.h describes, if the caller has asked for them */
} gofish_value;

typedef struct {
    int forbids_passing; /* which is to ask when the answer can only be no */
    /* For each seat, 1 for the other seat that it would most like to win, 2 for the next, and on.
     */
    int dislike[4][4];
} gofish_rules;

size_t gofish_table_bytes(void);

/* `table` must be all zeros. Returns NULL if memory ran out. */
gofish_solver *gofish_new(void *table, const gofish_rules *rules);
void gofish_free(gofish_solver *solver);

/* Works on about so many more positions, so that the caller can show progress and be interrupted.
 * Returns 1 if work remains, 0 once the table is complete, or -1 if memory ran out. */
int gofish_solve(gofish_solver *solver, int positions);
int gofish_positions(const gofish_solver *solver);

/* `chances` must be all zeros, with room for PLAYERS floats for each slot of the solved table. */
size_t gofish_slots(void);
void gofish_find_chances(const void *table, float *chances);

/* `least` and `most` are the true bounds of an unfinished position, by seat and then suit.
 * `chances` may be NULL. With FOR_THEMSELVES, `forced` has only the bit of the seat that wins, and
 * that depends on `mover`, the real seat that is to move. Returns 0 if no game reaches it. */
int gofish_look_up(const void *table, const float *chances, int mover, const uint8_t *least,
                   const uint8_t *most, const uint8_t *hands, gofish_value *value);
