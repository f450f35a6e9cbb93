/* VEC with 8 lanes, for any CPU: the compiler picks the instructions. Included by lanes.h. */
#include "masks.h"

VEC_INLINE vec_lanes vec_choose(vec_choice which, vec_lanes yes, vec_lanes no) {
    return (yes & ~which) | (no & which);
}
VEC_INLINE vec_lanes vec_larger(vec_lanes a, vec_lanes b) {
    return vec_choose((vec_choice)(a < b), a, b);
}
VEC_INLINE vec_lanes vec_smaller(vec_lanes a, vec_lanes b) {
    return vec_choose((vec_choice)(a < b), b, a);
}
VEC_INLINE vec_lanes vec_or_unless(vec_lanes a, vec_lanes b, vec_lanes c) { return a | (b & ~c); }

VEC_INLINE vec_lanes vec_look_up(const uint16_t *table, vec_lanes indices) {
    vec_lanes found = {0};
    for (int lane = 0; lane < VEC_LANES; lane++)
        found[lane] = table[indices[lane]];
    return found;
}

VEC_INLINE struct vec_suits vec_load_hands(uint64_t head, const uint64_t *tails) {
    struct vec_suits suits = {0};
    for (int lane = 0; lane < VEC_LANES; lane++)
        for (int suit = 0; suit < 4; suit++)
            suits.suit[suit][lane] = (head + tails[lane]) >> 16 * suit;
    return suits;
}

VEC_INLINE void vec_load_cards(const uint8_t *cards, int size, struct vec_suits *groups) {
    uint64_t hands[VEC_STEP];
    vec_build(cards, VEC_STEP, size, hands);
    for (int group = 0; group < VEC_GROUPS; group++)
        groups[group] = vec_load_hands(0, hands + VEC_LANES * group);
}

VEC_INLINE void vec_store(struct vec_values values, uint32_t *out) {
    for (int lane = 0; lane < VEC_LANES; lane++)
        out[lane] = (uint32_t)values.major[lane] << 16 | values.minor[lane];
}

VEC_INLINE void vec_store_lanes(vec_lanes lanes, uint16_t *out) {
    for (int lane = 0; lane < VEC_LANES; lane++)
        out[lane] = lanes[lane];
}
