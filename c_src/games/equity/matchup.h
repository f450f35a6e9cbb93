/* The players' ranges and the known cards, and the ways in which a pot is split among them.
 *
 * A set of cards has bit n set for card n. The variant is chosen by a macro, as an evaluator's is.
 */
#pragma once
#include <stdint.h>

#if defined(PET_VARIANT_OMAHA) || defined(PET_VARIANT_OMAHA_HILO)
#define PET_HOLE_CARDS 4
#elif defined(PET_VARIANT_OMAHA5) || defined(PET_VARIANT_OMAHA5_HILO)
#define PET_HOLE_CARDS 5
#elif defined(PET_VARIANT_OMAHA6)
#define PET_HOLE_CARDS 6
#else
#define PET_HOLE_CARDS 2
#endif

#if defined(PET_VARIANT_SHORT_DECK) || defined(PET_VARIANT_SHORT_DECK_TRIPS)
#define DECK_FACES 0x1FF0 /* the six and above */
#else
#define DECK_FACES 0x1FFF
#endif

#if defined(PET_VARIANT_OMAHA_HILO) || defined(PET_VARIANT_OMAHA5_HILO)
enum { HAS_LOW = 1 };
#else
enum { HAS_LOW = 0 };
#endif

/* One face in all four suits, and one suit in all its faces. */
#define ALL_TWOS (1ull | 1ull << 13 | 1ull << 26 | 1ull << 39)
#define ALL_CLUBS 0x1FFFull

enum { MOST_PLAYERS = 9, FULL_BOARD = 5, FULL_DECK = 52 };

/* A size of 0 stands for a random hand, and a range of size 1 is called a given hand. */
struct range {
    int size;
    const uint64_t *hands;
    const double *weights;
};

struct matchup {
    int players;
    struct range ranges[MOST_PLAYERS];
    uint64_t board;
    uint64_t deck; /* the cards that are neither dead nor on the board */
};

static inline int card_count(uint64_t cards) { return __builtin_popcountll(cards); }
static inline int lowest_card(uint64_t cards) { return __builtin_ctzll(cards); }

/* For a few cards of a deck. */
static inline int64_t combinations(int deck, int cards) {
    int64_t ways = 1;
#pragma GCC unroll 6
    for (int taken = 0; taken < cards; taken++)
        ways = ways * (deck - taken) / (taken + 1);
    return ways;
}

/* A hand's place among all hands, in colexicographic order. */
static inline uint32_t hand_number(uint64_t hand) {
    uint32_t number = 0;
#pragma GCC unroll 6
    for (int cards = 1; cards <= PET_HOLE_CARDS; cards++, hand &= hand - 1)
        number += combinations(lowest_card(hand), cards);
    return number;
}

/* `hands` and `weights` hold one range after another, and are not copied. */
static inline struct matchup matchup_of(int players, const int *sizes, const uint64_t *hands,
                                        const double *weights, uint64_t board, uint64_t dead) {
    struct matchup matchup = {
        .players = players, .board = board, .deck = DECK_FACES * ALL_TWOS & ~(board | dead)};
    for (int player = 0, start = 0; player < players; start += sizes[player++])
        if (sizes[player])
            matchup.ranges[player] = (struct range){sizes[player], hands + start, weights + start};
    return matchup;
}

static inline int has_enough_cards(const struct matchup *matchup) {
    int needed = FULL_BOARD - card_count(matchup->board) + matchup->players * PET_HOLE_CARDS;
    return needed <= card_count(matchup->deck);
}

/* A player's cases, by how many players split the high half of the pot and how many the low half.
 * The number is 0 for a half in which this player has no part. Where there is no low, both halves
 * go to the best high hands. */
typedef uint64_t splits[MOST_PLAYERS + 1][MOST_PLAYERS + 1];

/* `high` and `low` have a bit set for each player who has a part in that half. */
static inline void add_cases(splits *tally, int players, unsigned high, unsigned low,
                             uint64_t cases) {
    int high_winners = card_count(high), low_winners = card_count(low);
    for (int player = 0; player < players; player++)
        tally[player][(high >> player & 1) * high_winners][(low >> player & 1) * low_winners] +=
            cases;
}
