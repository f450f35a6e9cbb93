/* What the trials of hold'em and of Omaha share: the decks of the lanes, and the showdown.
 *
 * Each lane has a deck of its own, shuffled once. A step draws random positions, the same for all
 * lanes, and each lane deals the cards that its deck has there. So a card is dealt to a whole
 * vector of trials by reading one row of the decks.
 *
 * The boards of any two trials are independent: in one step because their decks are, and in
 * different steps because their positions are. */
#pragma once
#include "../../evaluators/vec/faces.h"
#include "dealer.h"
#include "sample.h"

enum { VECTORS = LANES / VEC_LANES };

union words {
    vec_lanes vectors[VECTORS];
    uint16_t lanes[LANES];
};

/* The halves of a player's value as a high hand, and their low, which is 0 if they have none. */
struct values {
    union words major, minor, low;
};

/* A player's sums over the trials that each lane has played. */
struct takings {
    union words chips, wins, ties;
};

struct positions {
    uint8_t each[FULL_DECK];
    int count;
};

/* Shuffles the dealer's deck for each lane. */
static void shuffle_decks(uint8_t decks[FULL_DECK][LANES], struct positions *positions,
                          const struct dealer *dealer, uint64_t *random_state) {
    uint64_t random = *random_state, fraction = 0;
    int count = 0;
    for (uint64_t rest = dealer->deck; rest; rest &= rest - 1, count++) {
        positions->each[count] = count;
        for (int lane = 0; lane < LANES; lane++) { /* the new card goes to a random position */
            fraction = lane % 4 ? fraction : random_bits(&random);
            const int other = whole_part(&fraction, count + 1);
            decks[count][lane] = other < count ? decks[other][lane] : 0;
            decks[other][lane] = lowest_card(rest);
        }
    }
    positions->count = count, *random_state = random;
}

/* A random position other than the last `drawn` ones. */
static inline int draw(struct positions *positions, int drawn, uint64_t *random) {
    return shuffle_step(random, positions->each, positions->count, drawn);
}

/* Draws about as many positions as a vector of lanes needs, for each to find `count` cards besides
 * those that it has `taken`, and returns their number. Going through so many without a test spares
 * the CPU a branch that it could not predict. */
static inline int draw_likely(struct positions *positions, int count, int taken, uint64_t *random) {
    const int spare = count ? 1 + (count + 2) * taken / 24 : 0;
    const int likely = count + (spare < taken ? spare : taken);
    for (int drawn = 0; drawn < likely; drawn++)
        draw(positions, drawn, random);
    return likely;
}

static inline int any_lane(vec_lanes vector) {
    uint64_t words[VEC_LANES / 4], any = 0;
    memcpy(words, &vector, sizeof words);
    for (int word = 0; word < VEC_LANES / 4; word++)
        any |= words[word];
    return any != 0;
}

static inline uint32_t sum_lanes(const union words *words, int lanes) {
    uint32_t sum = 0;
    if (lanes == LANES) /* a constant count makes vector code */
        for (int lane = 0; lane < LANES; lane++)
            sum += words->lanes[lane];
    else
        for (int lane = 0; lane < lanes; lane++)
            sum += words->lanes[lane];
    return sum;
}

/* Takes all ones in the lanes where a player wins, and adds their parts of half a pot to `chips`.
 */
VEC_INLINE void share_half(const vec_lanes *has_best, int players, vec_lanes *chips) {
    enum { half = SAMPLE_POT / 2 };
    static const uint16_t parts[16] = {0,        half,     half / 2, half / 3, half / 4,
                                       half / 5, half / 6, half / 7, half / 8, half / 9};
    vec_lanes winners = {0};
    for (int player = 0; player < players; player++)
        winners -= has_best[player];
    const vec_lanes part = vec_look_up(parts, winners);
    for (int player = 0; player < players; player++)
        chips[player] += has_best[player] & part;
}

VEC_INLINE void share_pots_among(const struct values *values, int players,
                                 struct takings *takings) {
    for (int v = 0; v < VECTORS; v++) {
        vec_lanes major = {0}, minor = {0}, low = {0}, has_best[MOST_PLAYERS], chips[MOST_PLAYERS];
        for (int player = 0; player < players; player++) {
            major = vec_larger(major, values[player].major.vectors[v]);
            low = HAS_LOW ? vec_larger(low, values[player].low.vectors[v]) : low;
            chips[player] = vec_all(0);
        }
        for (int player = 0; player < players; player++) {
            has_best[player] = (vec_lanes)(values[player].major.vectors[v] == major);
            minor = vec_larger(minor, values[player].minor.vectors[v] & has_best[player]);
        }
        for (int player = 0; player < players; player++)
            has_best[player] &= (vec_lanes)(values[player].minor.vectors[v] == minor);
        share_half(has_best, players, chips);

        /* Where nobody has a low, the other half goes to the best high hands too. */
        for (int player = 0; player < players && HAS_LOW; player++)
            has_best[player] = vec_choose(
                vec_any(low), (vec_lanes)(values[player].low.vectors[v] == low), has_best[player]);
        if (HAS_LOW)
            share_half(has_best, players, chips);
        for (int player = 0; player < players; player++) {
            const vec_lanes taken = HAS_LOW ? chips[player] : chips[player] + chips[player];
            const vec_lanes wins = (vec_lanes)(taken == vec_all(SAMPLE_POT));
            takings[player].chips.vectors[v] += taken;
            takings[player].wins.vectors[v] -= wins;
            takings[player].ties.vectors[v] += vec_smaller(taken, vec_all(1)) + wins;
        }
    }
}

/* The commonest numbers of players are constants, so that the sums stay in registers. */
static void share_pots(const struct values *values, int players, struct takings *takings) {
    if (players == 2)
        share_pots_among(values, 2, takings);
    else if (players == 3)
        share_pots_among(values, 3, takings);
    else
        share_pots_among(values, players, takings);
}
