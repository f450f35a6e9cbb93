/* From rows of cards to masks of faces, for high hands.
 *
 * These masks are a value's in reverse: the ace is bit 3 and the two is bit 15. The best face is
 * then the lowest bit, which one subtraction finds. */
#ifndef OMA_TALLY_H
#define OMA_TALLY_H

#include "lanes.h"

/* The faces that the board, or the hole, has at least once, twice and three times; and those that
 * it has in the one suit that can flush. If no suit can, the board has fewer than three there. */
struct oma_side {
    oma_words once, twice, thrice, suited;
};

struct oma_tally {
    struct oma_side board, hole;
};

/* The bits that are set in at least one, two and three of five masks. */
OMA_INLINE struct oma_side oma_count_five(const oma_words masks[5]) {
    oma_words odd = oma_odd(masks[0], masks[1], masks[2]);
    oma_words most = oma_majority(masks[0], masks[1], masks[2]);
    oma_words any = odd | masks[3] | masks[4], all = odd & masks[3] & masks[4];
    return (struct oma_side){.once = most | any,
                             .twice = most | oma_majority(odd, masks[3], masks[4]),
                             .thrice = oma_majority(most, any, all),
                             .suited = {0}};
}

/* Leaves out `thrice`, as only two hole cards can play. */
OMA_INLINE struct oma_side oma_count_hole(const oma_words masks[PET_HOLE_CARDS]) {
    struct oma_side hole = {.once = masks[0] | masks[1] | masks[2],
                            .twice = oma_majority(masks[0], masks[1], masks[2]),
                            .thrice = {0},
                            .suited = {0}};
#pragma GCC unroll 4
    for (int i = 3; i < PET_HOLE_CARDS; i++) {
        hole.twice |= hole.once & masks[i];
        hole.once |= masks[i];
    }
    return hole;
}

#define OMA_LOWER_BYTE(face) (0x8000 >> face & 0xFF)
#define OMA_UPPER_BYTE(face) (0x80 >> face)

/* Joins the lower and upper bytes of a step's masks into the words of its two halves. */
OMA_INLINE void oma_widen(const struct oma_side bytes[2], struct oma_side *a, struct oma_side *b) {
#define OMA_WIDEN(half, mask) ((oma_words)OMA_ZIP(half, 8, bytes[0].mask, bytes[1].mask))
    *a = (struct oma_side){OMA_WIDEN(lo, once), OMA_WIDEN(lo, twice), OMA_WIDEN(lo, thrice),
                           OMA_WIDEN(lo, suited)};
    *b = (struct oma_side){OMA_WIDEN(hi, once), OMA_WIDEN(hi, twice), OMA_WIDEN(hi, thrice),
                           OMA_WIDEN(hi, suited)};
}

OMA_INLINE void oma_tally_places(const oma_bytes *places, struct oma_tally halves[2]) {
    oma_words suits[PET_CARDS], faces[2][PET_CARDS];
#pragma GCC unroll 16
    for (int place = 0; place < PET_CARDS; place++) {
        suits[place] = (oma_words)oma_suits(places[place]);
        faces[0][place] = (oma_words)OMA_BY_FACE(OMA_LOWER_BYTE, places[place]);
        faces[1][place] = (oma_words)OMA_BY_FACE(OMA_UPPER_BYTE, places[place]);
    }

    /* A suit that three of the board share wins the vote on each bit of its number. */
    oma_bytes suit = (oma_bytes)oma_count_five(suits).thrice;

    struct oma_side board[2], hole[2];
#pragma GCC unroll 2
    for (int byte = 0; byte < 2; byte++) {
        board[byte] = oma_count_five(faces[byte]);
        hole[byte] = oma_count_hole(faces[byte] + OMA_BOARD_CARDS);
#pragma GCC unroll 16
        for (int place = 0; place < PET_CARDS; place++) {
            oma_words *suited = place < OMA_BOARD_CARDS ? &board[byte].suited : &hole[byte].suited;
            *suited = (oma_words)oma_add_if_equal((oma_bytes)suits[place], suit, (oma_bytes)*suited,
                                                  (oma_bytes)faces[byte][place]);
        }
    }
    oma_widen(board, &halves[0].board, &halves[1].board);
    oma_widen(hole, &halves[0].hole, &halves[1].hole);
}

#endif
