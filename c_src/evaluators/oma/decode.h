/* From a value back to the cards that play, by trying each choice. Include high.h or low.h first.
 */
#ifndef OMA_DECODE_H
#define OMA_DECODE_H

#include <string.h>

#include "cards.h"

/* Completes `five` from place `filled` on, with board cards and then hole cards. Returns whether
 * some choice has this value. */
static int oma_choose_five(oma_slot board, oma_slot hole, oma_value value, int *five, int filled) {
    if (filled == 5)
        return oma_value_of_five(five) == value;
    oma_slot *source = filled < 3 ? &board : &hole;
    while (*source) {
        five[filled] = __builtin_ctzll(*source);
        *source &= *source - 1;
        if (oma_choose_five(board, hole, value, five, filled + 1))
            return 1;
    }
    return 0;
}

static inline void oma_find_five(const oma_slot *hand, oma_value value, int *out) {
    oma_slot board = hand[OMA_BOARD] >> OMA_FIRST_CARD_BIT;
    oma_slot hole = hand[OMA_HOLE] >> OMA_FIRST_CARD_BIT;
    int five[5];
    if (oma_choose_five(board, hole, value, five, 0))
        memcpy(out, five, sizeof five);
}

#endif
