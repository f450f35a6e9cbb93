/* The steps that VEC's kernels share, on masks of faces. */
#ifndef VEC_FACES_H
#define VEC_FACES_H

#include "lanes.h"

VEC_INLINE vec_choice vec_any(vec_lanes faces) { return vec_overlap(faces, faces); }
VEC_INLINE vec_lanes vec_lowest(vec_lanes faces) { return faces & -faces; }
VEC_INLINE vec_lanes vec_drop_lowest(vec_lanes faces) { return faces & (faces - 1); }

/* The count is in the top bits, so the largest suit is the longest. */
VEC_INLINE vec_lanes vec_longest(struct vec_suits hands) {
    return vec_larger(vec_larger(hands.suit[0], hands.suit[1]),
                      vec_larger(hands.suit[2], hands.suit[3]));
}

/* The bits that are set in at least one suit, and in at least two. */
VEC_INLINE vec_lanes vec_in_any(struct vec_suits hands) {
    return hands.suit[0] | hands.suit[1] | hands.suit[2] | hands.suit[3];
}
VEC_INLINE vec_lanes vec_in_two(struct vec_suits hands) {
    vec_lanes c = hands.suit[0], d = hands.suit[1], h = hands.suit[2], s = hands.suit[3];
    return vec_majority(c, d, h) | ((c | d | h) & s);
}

#endif
