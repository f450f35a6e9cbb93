/* VEC's kernel for a low of eight or better, from any five cards. The smaller score wins.
 *
 * A score is the mask of the five lowest faces, in which the ace is bit 0 and the eight is bit 7.
 * A hand that has fewer than five such faces gets a score that is larger than any mask. */
#ifndef VEC_EIGHT_H
#define VEC_EIGHT_H

#include "../five_cards.h"
#include "classes.h"

#define VEC_LOW_FACES 0xFF
#define VEC_NO_LOW 0x100

struct vec_tally {
    vec_lanes low_faces;
};

VEC_INLINE struct vec_tally vec_tally(struct vec_suits hands, int size) {
    (void)size;
    return (struct vec_tally){vec_in_any(hands) & VEC_LOW_FACES};
}

VEC_INLINE struct vec_values vec_score(struct vec_tally tally, int size) {
    (void)size;
    vec_lanes from_fifth = tally.low_faces;
    for (int n = 0; n < 4; n++)
        from_fifth = vec_drop_lowest(from_fifth);
    vec_lanes five = tally.low_faces ^ vec_drop_lowest(from_fifth);
    vec_lanes score = vec_choose(vec_any(from_fifth), five, vec_all(VEC_NO_LOW));
    return (struct vec_values){vec_all(0), score};
}

VEC_INLINE vec_lanes vec_class(struct vec_tally tally, int size) {
    return vec_class_of_eight(vec_score(tally, size).minor & VEC_LOW_FACES);
}

static inline pet_rank vec_rank(uint32_t score) {
    return score == VEC_NO_LOW ? rInvalid : rHighCard;
}

static inline void vec_decode(uint64_t hand, uint32_t score, int *out) {
    if (score == VEC_NO_LOW)
        return;
    five_decode(hand, rHighCard, 0, score, out);
    for (int i = 0; i < 5; i++) /* five_decode takes a card's bit for its face */
        out[i] = vec_card_at(petcard_suit(out[i]), petcard_value(out[i]));
}

#endif
