/* Each hand's own cases and chips, from the one search that counts the totals.
 *
 * The search plays many deals together, and they all have the same outcome. So a hand gets that
 * outcome times the weight of the deals that the other players can have beside it. */
#pragma once
#include "../breakdown.h"
#include "search.h"
#include "showdowns.h"

/* A sum for each player and hand. The hand's own weight is left out until the end. */
typedef double ByHand[COUNT_MOST_PLAYERS][FACE_PAIRS][HANDS_IN_GROUP];

typedef struct {
    ByHand cases, chips;
    ByHand changes[SUITS]; /* what flushes change in the chips, by index in `matchup.suits` */
} Combos;

INLINE void add_to_hands(double *sums, Hands hands, double amount) {
    for (; hands; hands &= hands - 1)
        sums[__builtin_ctz(hands)] += amount;
}

/* `deals` is the weight of the search's deals. `cases` is NULL in the correction for a suit. */
INLINE void record_combos(ByHand chips, ByHand cases, const Search *search, int players,
                          Outcomes outcomes, double deals, int copies) {
    for (int p = 0; p < players; p++) {
        const double won = (double)copies * (outcomes[p][WINS] * POT + outcomes[p][TIED_SHARES]);
        if (!won && !cases)
            continue;
        /* Put this seat first, so that the others are its later seats. */
        Seat seats[COUNT_MOST_PLAYERS];
        for (int other = 0; other < players; other++)
            seats[other == p ? 0 : other + (other < p)] = search->seats[other];
        link_seats(seats, players);
        for (Hands rest = seats->hands; rest;) {
            const int bit = __builtin_ctz(rest), pair = seats->group->pair;
            const Hands alike = rest & alike_for_later_seats(seats, bit);
            const Cards held = cards_of(seats->group, bit);
            const double others =
                players == 2            ? weigh(seats[1].group, without_cards(seats + 1, held))
                : alike == seats->hands ? deals / weigh(seats->group, alike)
                                        : weigh_deals(seats + 1, players - 1, held);
            add_to_hands(chips[p][pair], alike, others * won);
            if (cases)
                add_to_hands(cases[p][pair], alike, others * copies * search->matchup->boards);
            rest ^= alike;
        }
    }
}

/* A suit's correction stands for those of its symmetric suits too, with the suits swapped. */
static double chips_of(const Combos *combos, const Matchup *matchup, int p, Hand hand) {
    const Group group = {.low = hand.low, .high = hand.high};
    const int pair = pair_number(hand.low, hand.high);
    double chips = combos->chips[p][pair][hand.bit];
    for (int i = 0; i < matchup->suit_count; i++)
        for (unsigned suits = matchup->suits[i].suits; suits; suits &= suits - 1)
            chips += combos->changes[i][p][pair][with_suits_swapped(
                &group, hand.bit, matchup->suits[i].suit, __builtin_ctz(suits))];
    return chips;
}

/* The last three arguments are as for count_cases. Twins each get the mean of their sums. */
static void write_combos(struct breakdown breakdown, const Combos *combos, const Matchup *matchup,
                         const int *sizes, const uint64_t *hands, const double *weights) {
    for (int index = 0; index < matchup->player_count; index++) {
        int p = 0;
        while (matchup->players[p].index != index)
            p++;
        for (int i = 0, last = last_twin(matchup, p); i < sizes[index]; i++, hands++, weights++) {
            const Hand hand = read_hand(*hands);
            double cases = 0, chips = 0, twins = 0;
            for (int twin = last; twin != NO_TWIN; twin = matchup->players[twin].twin, twins++) {
                cases += combos->cases[twin][pair_number(hand.low, hand.high)][hand.bit];
                chips += chips_of(combos, matchup, twin, hand);
            }
            add_to_combo(breakdown, index, i, *weights * cases / twins,
                         *weights * chips / POT / twins);
        }
    }
}
