/* One low hand at a time.
 *
 * Only the eight low faces matter, and they fit in a byte: the ace is bit 0 and the eight bit 7. Of
 * two lows, the smaller mask wins. So a value is the mask's complement, and no low is 0. */
#ifndef OMA_LOW_H
#define OMA_LOW_H

#include "cards.h"

typedef uint8_t oma_value;

enum { OMA_SLOTS = OMA_SHARED_SLOTS };

/* By the low faces of the board, and of the hole cards. */
static oma_value oma_lows[256][256];

/* The low byte is the face's bit. */
OMA_INLINE oma_slot oma_card(int card) { return oma_bit(card) | OMA_LOW_BIT(petcard_value(card)); }

OMA_INLINE void oma_add(oma_slot *hand, oma_slot card) {
    if (oma_board_is_full(hand))
        hand[OMA_HOLE] |= card;
    else
        oma_add_to_board(hand, card);
}

OMA_INLINE oma_value oma_evaluate(const oma_slot *hand) {
    return oma_lows[(uint8_t)hand[OMA_BOARD]][(uint8_t)hand[OMA_HOLE]];
}

OMA_INLINE pet_rank oma_rank(oma_value value) { return value ? rHighCard : rInvalid; }

static inline oma_value oma_value_of_faces(unsigned faces) {
    return __builtin_popcount(faces) == 5 ? ~faces : 0;
}

/* The value of exactly these five cards. */
static inline oma_value oma_value_of_five(const int cards[5]) {
    unsigned faces = 0;
    for (int i = 0; i < 5; i++)
        faces |= OMA_LOW_BIT(petcard_value(cards[i]));
    return oma_value_of_faces(faces);
}

static inline unsigned oma_lowest(unsigned faces, int count) {
    unsigned rest = faces;
    while (count--)
        rest &= rest - 1;
    return faces ^ rest;
}

/* Five faces can play if at most three are only on the board, and at most two only in the hole. A
 * face that is in both comes from whichever is short. */
static inline oma_value oma_best_low(unsigned board, unsigned hole) {
    unsigned usable = oma_lowest(board & ~hole, 3) | oma_lowest(hole & ~board, 2) | (board & hole);
    return oma_value_of_faces(oma_lowest(usable, 5));
}

static inline void oma_fill_tables(void) {
    for (int card = 0; card < OMA_DECK; card++)
        oma_deck[card] = oma_card(card);
    for (unsigned board = 0; board < 256; board++)
        for (unsigned hole = 0; hole < 256; hole++)
            oma_lows[board][hole] = oma_best_low(board, hole);
}

#endif
