/* Exact equity in hold'em and short deck. Python reads these declarations too.
 * A hand, a board or the dead cards are 52 bits, one for each card. `hands` and `weights` hold one
 * player's range after another, and a size of 0 stands for a random hand. */
#pragma once
#include <stdint.h>

enum { COUNT_MOST_PLAYERS = 9 };

typedef struct {
    int out_of_memory;
    int weighted; /* whether any weight is other than 1 */
    /* The cases, then each player's wins, then each player's ties. Without weights, a count and its
     * remainder add up to the exact number, which a double alone may be too short for. */
    double counts[1 + 2 * COUNT_MOST_PLAYERS];
    int64_t remainders[1 + 2 * COUNT_MOST_PLAYERS];
    double equities[COUNT_MOST_PLAYERS];
} count_result;

/* Counts one of so many parts, as parts.h cuts them. */
count_result count_cases(int players, const int *sizes, const uint64_t *hands,
                         const double *weights, uint64_t board, uint64_t dead, int64_t part,
                         int64_t parts);

/* The same, with the fields in breakdown.h. By combo, no size may be 0. By category, the library
 * must have been built with COUNT_CATEGORIES=9. */
count_result count_cases_by(int players, const int *sizes, const uint64_t *hands,
                            const double *weights, uint64_t board, uint64_t dead, int64_t part,
                            int64_t parts, int by, const int64_t *starts, double *sums);

/* About how long count_cases would take, or a negative number if memory ran out. */
double count_seconds(int players, const int *sizes, const uint64_t *hands, const double *weights,
                     uint64_t board, uint64_t dead);
