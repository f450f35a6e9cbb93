/* Omaha showdowns, one at a time, from OMA's tables. */
#pragma once
#include "matchup.h"

/* OMA's two headers give these names to different things, so the low's are renamed. */
#define oma_value oma_low_value
#define OMA_SLOTS OMA_LOW_SLOTS
#define oma_card oma_low_card
#define oma_add oma_low_add
#define oma_evaluate oma_low_evaluate
#define oma_rank oma_low_rank
#define oma_value_of_five oma_low_value_of_five
#define oma_fill_tables oma_low_fill_tables
#include "../../evaluators/oma/low.h"
#undef oma_value
#undef OMA_SLOTS
#undef oma_card
#undef oma_add
#undef oma_evaluate
#undef oma_rank
#undef oma_value_of_five
#undef oma_fill_tables

#include "../../evaluators/oma/high.h"

/* Runs as the library is loaded, before any thread can read the tables. */
__attribute__((constructor)) static void fill_tables(void) {
    if (HAS_LOW)
        oma_low_fill_tables();
    oma_fill_tables();
}

/* Five cards, as OMA's high hand and as a mask of their low faces. */
struct board {
    oma_slot high[OMA_SLOTS];
    uint8_t low_faces;
};

struct values {
    oma_value high;
    oma_low_value low;
};

static inline uint8_t low_bit(oma_slot card) {
    static const uint8_t bits[13] = {OMA_LOW_BIT(0), OMA_LOW_BIT(1),        OMA_LOW_BIT(2),
                                     OMA_LOW_BIT(3), OMA_LOW_BIT(4),        OMA_LOW_BIT(5),
                                     OMA_LOW_BIT(6), [12] = OMA_LOW_BIT(12)};
    return bits[(uint8_t)card];
}

/* Lists a set of cards in OMA's form, and returns how many there are. */
static inline int list_cards(uint64_t set, oma_slot *cards) {
    int count = 0;
    for (; set; set &= set - 1)
        cards[count++] = oma_deck[lowest_card(set)];
    return count;
}

OMA_INLINE struct board board_of(const oma_slot cards[FULL_BOARD]) {
    struct board board = {0};
#pragma GCC unroll 5
    for (int i = 0; i < FULL_BOARD; i++) {
        oma_add(board.high, cards[i]);
        board.low_faces |= low_bit(cards[i]);
    }
    return board;
}

OMA_INLINE struct values values_of(struct board board, const oma_slot hole[PET_HOLE_CARDS]) {
    uint8_t low_faces = 0;
    board.high[OMA_COUNT] = FULL_BOARD; /* as it already is, but the compiler cannot tell */
#pragma GCC unroll 6
    for (int i = 0; i < PET_HOLE_CARDS; i++) {
        oma_add(board.high, hole[i]);
        low_faces |= low_bit(hole[i]);
    }
    return (struct values){oma_evaluate(board.high),
                           HAS_LOW ? oma_lows[board.low_faces][low_faces] : 0};
}

/* The best values among some players, and a bit for each who has them. It starts as all zeros. */
struct showdown {
    struct values best;
    unsigned high_winners, low_winners;
};

OMA_INLINE struct showdown show_hand(struct showdown before, int player, struct values values) {
    struct values best = {values.high > before.best.high ? values.high : before.best.high,
                          values.low > before.best.low ? values.low : before.best.low};
    return (struct showdown){best,
                             (best.high == before.best.high) * before.high_winners |
                                 (best.high == values.high) << player,
                             (best.low == before.best.low) * before.low_winners |
                                 (best.low == values.low) << player};
}

OMA_INLINE void add_showdown(splits *tally, int players, struct showdown showdown, uint64_t cases) {
    unsigned low = HAS_LOW && showdown.best.low ? showdown.low_winners : showdown.high_winners;
    add_cases(tally, players, showdown.high_winners, low, cases);
}
