/* The inner loops: who wins on each of a table's boards, for given faces in each player's hand. */
#pragma once
#include "../count.h"
#include "boards.h"

/* Any number of winners up to nine divides a pot of this size. */
enum { POT = 2520 };

/* To count each player's categories takes several times as long, so that is a build of its own. */
#ifndef COUNT_CATEGORIES
#define COUNT_CATEGORIES 0
#endif

/* One player's boards: those won alone, those tied, the sum of their parts of the tied pots, and
 * then the boards on which they have each category. */
enum { WINS, TIES, TIED_SHARES, FIRST_CATEGORY, MEASURES = FIRST_CATEGORY + COUNT_CATEGORIES };
typedef int64_t Outcomes[COUNT_MOST_PLAYERS][MEASURES];

/* The same, lane by lane. Wins and ties are negative, as comparisons give them. With three players
 * there are 1,370,754 boards, so even half of POT for each stays below 2^31. With two, the ties
 * are not kept, since they follow from the wins. */
typedef WideLanes Sums[COUNT_MOST_PLAYERS][MEASURES];
typedef Lanes Showdown[COUNT_MOST_PLAYERS][MEASURES];

INLINE int next_kept(int players, int m) {
    return players == 2 && m == WINS ? FIRST_CATEGORY : m + 1;
}

INLINE void settle(Showdown showdown, int players, const Lanes *values) {
    for (int p = 0; p < players; p++)
        for (int category = 0; category < COUNT_CATEGORIES; category++) {
            const int16_t least = category * VALUES_IN_CATEGORY;
            showdown[p][FIRST_CATEGORY + category] = values[p] >= least;
            if (category)
                showdown[p][FIRST_CATEGORY + category - 1] &= values[p] < least;
        }
    if (players == 2) {
        showdown[0][WINS] = values[0] > values[1];
        showdown[1][WINS] = values[1] > values[0];
        return;
    }
    Lanes best = values[0], winners = {0}, share = {0};
    for (int p = 1; p < players; p++)
        best = larger(best, values[p]);
    for (int p = 0; p < players; p++)
        winners -= values[p] == best;
    static const int16_t shares[] = {0,       0,       POT / 2, POT / 3, POT / 4,
                                     POT / 5, POT / 6, POT / 7, POT / 8, POT / 9};
    for (int16_t count = 2; count <= players; count++)
        share |= (winners == count) & shares[count];
    Lanes alone = winners == 1;
    for (int p = 0; p < players; p++) {
        Lanes has_best = values[p] == best;
        showdown[p][WINS] = has_best & alone;
        showdown[p][TIES] = has_best & ~alone;
        showdown[p][TIED_SHARES] = has_best & share;
    }
}

INLINE void clear_sums(Sums sums, int players) {
    for (int p = 0; p < players; p++)
        for (int m = 0; m < MEASURES; m = next_kept(players, m))
            sums[p][m] = (WideLanes){0};
}

INLINE void read_sums(Outcomes outcomes, int players, Sums sums, int boards) {
    for (int p = 0; p < players; p++)
        for (int m = 0; m < MEASURES; m = next_kept(players, m))
            outcomes[p][m] = m == TIED_SHARES ? sum_lanes(sums[p][m]) : -sum_lanes(sums[p][m]);
    if (players == 2)
        for (int p = 0; p < players; p++) {
            outcomes[p][TIES] = boards - outcomes[0][WINS] - outcomes[1][WINS];
            outcomes[p][TIED_SHARES] = outcomes[p][TIES] * (POT / 2);
        }
}

/* Each player's part of a table. */
typedef struct {
    const Lanes *values[COUNT_MOST_PLAYERS], *flushes[COUNT_MOST_PLAYERS];
} Holdings;

/* The outcomes on all `boards` boards if there were no flushes. `ways` is for the whole deck. */
INLINE void play_without_flushes(Outcomes outcomes, int players, const Holdings *holdings,
                                 const Section *section, Ways ways, int boards) {
    Sums sums;
    clear_sums(sums, players);
    for (int v = 0; v < section->vectors; v++) {
        Lanes values[COUNT_MOST_PLAYERS], times = load_lanes(ways[section->others] + v * LANES);
        for (int p = 0; p < players; p++)
            values[p] = holdings->values[p][v];
        Showdown showdown;
        settle(showdown, players, values);
        for (int p = 0; p < players; p++)
            for (int m = 0; m < MEASURES; m = next_kept(players, m))
                sums[p][m] += dot(showdown[p][m], times);
    }
    read_sums(outcomes, players, sums, boards);
}

/* Adds the showdowns with flushes, and takes away those without, `times` over. */
INLINE void add_change(Sums sums, int players, const Holdings *holdings, int value_vector,
                       const Lanes *flushes, Lanes times) {
    Lanes plain[COUNT_MOST_PLAYERS], actual[COUNT_MOST_PLAYERS];
    for (int p = 0; p < players; p++) {
        plain[p] = holdings->values[p][value_vector];
        actual[p] = larger(plain[p], flushes[p]);
    }
    Showdown without, with;
    settle(without, players, plain);
    settle(with, players, actual);
    for (int p = 0; p < players; p++)
        for (int m = 0; m < MEASURES; m = next_kept(players, m))
            sums[p][m] += dot(with[p][m] - without[p][m], times);
}

/* What flushes change on the boards of a suit's first `sections` sections. `live` has the faces
 * left in the suit, and `ways` is for the cards left in the other suits. */
INLINE void play_flushes(Outcomes changes, int players, const Holdings *holdings,
                         const Table *table, int sections, unsigned live, Ways ways) {
    Sums sums;
    clear_sums(sums, players);
    for (const Section *section = table->sections; sections--; section++) {
        const int16_t *lane_ways = ways[section->others];
        const int16_t *row_ways = ways[section->suited ? section->others : 0];
        for (int v = 0; v < section->vectors; v++) {
            int lane_vector = section->first_lane_vector + v;
            Lanes flushes[COUNT_MOST_PLAYERS];
            for (int p = 0; p < players; p++)
                flushes[p] = holdings->flushes[p][lane_vector];
            Lanes times = section->suited
                              ? -((table->suited_faces[lane_vector] & (int16_t)~live) == 0)
                              : load_lanes(lane_ways + v * LANES);
            for (int row = 0; row < section->rows; row++)
                add_change(sums, players, holdings,
                           section->first_value_vector + v * section->rows + row, flushes,
                           times * row_ways[row]);
        }
    }
    read_sums(changes, players, sums, 0);
}
