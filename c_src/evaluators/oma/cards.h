/* OMA's cards, and the part of a hand that high and low share. */
#ifndef OMA_CARDS_H
#define OMA_CARDS_H

#include <stdint.h>

#include "../../pet_utils.h"

#define OMA_INLINE static inline __attribute__((always_inline))

#if defined(PET_VARIANT_OMAHA_LOW) || defined(PET_VARIANT_OMAHA5_LOW)
#define OMA_IS_LOW 1
#else
#define OMA_IS_LOW 0
#endif

enum { OMA_BOARD_CARDS = 5, OMA_DECK = cAS + 1 };

/* The bit of a face in a low, or 0 from the nine to the king. */
#define OMA_LOW_BIT(face) ((1 << ((face) + 1) % 13) & 0xFF)

/* A card is one slot, and a hand is several. A card has bit 8 + its number set, and its low byte
 * is for the variant to use. */
typedef uint64_t oma_slot;
enum { OMA_FIRST_CARD_BIT = 8 };

/* A hand starts with how many cards its board has, and the unions of those and of the hole cards.
 * Hole cards leave the count alone, so a compiler need test it only once for all of them. */
enum { OMA_COUNT, OMA_BOARD, OMA_HOLE, OMA_SHARED_SLOTS };

OMA_INLINE oma_slot oma_bit(int card) { return (oma_slot)1 << (OMA_FIRST_CARD_BIT + card); }

OMA_INLINE int oma_board_is_full(const oma_slot *hand) {
    return __builtin_expect(hand[OMA_COUNT] == OMA_BOARD_CARDS, 1);
}

OMA_INLINE void oma_add_to_board(oma_slot *hand, oma_slot card) {
    hand[OMA_BOARD] |= card;
    hand[OMA_COUNT]++;
}

/* Each card by its number, for batches. oma_fill_tables fills it. */
static oma_slot oma_deck[OMA_DECK] __attribute__((unused));

#endif
