/* Exact equity in Omaha. Python reads these declarations too. */
#pragma once
#include <stdint.h>

/* The first six arguments are those of matchup_of in matchup.h. Both tallies start as all zeros,
 * and are laid out as its `splits` for each player. A case adds 1 to the first, and the product of
 * its hands' weights to the second. Only one of so many parts is counted; see parts.h. The last
 * three arguments are the fields in breakdown.h, where a random hand has no combos. */
void omaha_count(int players, const int *sizes, const uint64_t *hands, const double *weights,
                 uint64_t board, uint64_t dead, int64_t part, int64_t parts, uint64_t *tally,
                 double *weighted_tally, int by, const int64_t *starts, double *sums);
