/* Exact equity of two Omaha ranges of four or five cards. Python reads these declarations too. */
#pragma once
#include <stdint.h>

typedef struct sweeper sweeper;

/* Each case counts as the product of its hands' weights. With all weights 1, these are exact. */
typedef struct {
    double cases, wins[2], quarters[2]; /* the last are the quarters of pots that are won */
} sweep_result;

/* The arguments are those of matchup_of in matchup.h, for two players who both have a size. They
 * are not needed afterwards. NULL if memory ran out. */
sweeper *sweeper_new(const int *sizes, const uint64_t *hands, const double *weights, uint64_t board,
                     uint64_t dead);
void sweeper_free(sweeper *sweeper);

/* Counts the cases on the boards from number `first` up to `end`, of all the ways to complete the
 * board. Some are counted with an earlier one. The last three arguments are the fields in
 * breakdown.h. By combo, all of a hand's cases come with board 0, so only the sums over all boards
 * mean anything. */
sweep_result sweep_boards(sweeper *sweeper, int64_t first, int64_t end, int by,
                          const int64_t *starts, double *sums);
