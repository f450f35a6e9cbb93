/* What a count or a sample tallies for `--by`, beyond its totals.
 *
 * The sums start as zeros. Those of a player begin at `starts[player]`, or that is -1 if the player
 * has none. BY_COMBO, there are two for each hand of the player's range, in its order: the cases,
 * and the pots won in them. BY_CATEGORY, there are nine: the cases that end in each rank. */
#pragma once
#include <stdint.h>

enum { BY_NOTHING, BY_COMBO, BY_CATEGORY };

struct breakdown {
    int by;
    const int64_t *starts;
    double *sums;
};

static inline void add_to_combo(struct breakdown breakdown, int player, int64_t hand, double cases,
                                double pots) {
    if (breakdown.starts[player] >= 0) {
        breakdown.sums[breakdown.starts[player] + 2 * hand] += cases;
        breakdown.sums[breakdown.starts[player] + 2 * hand + 1] += pots;
    }
}

/* The rank of a high card is 0 here. */
static inline void add_to_category(struct breakdown breakdown, int player, int rank, double cases) {
    breakdown.sums[breakdown.starts[player] + rank] += cases;
}
