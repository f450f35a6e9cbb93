/* VEC with 8 lanes, for NEON on AArch64. Included by lanes.h.
 *
 * NEON tests for shared bits in one instruction. So a choice is all ones in the lanes that say YES,
 * the opposite of masks.h. */
#include <arm_neon.h>
#include <string.h>

typedef uint16x8_t vec_choice;

VEC_INLINE vec_choice vec_overlap(vec_lanes a, vec_lanes b) { return vtstq_u16(a, b); }
VEC_INLINE vec_choice vec_at_least(vec_lanes a, int16_t limit) {
    return vcgeq_s16((int16x8_t)a, vdupq_n_s16(limit));
}
VEC_INLINE vec_choice vec_negative(vec_lanes a) { return vcltzq_s16((int16x8_t)a); }

VEC_INLINE vec_lanes vec_larger(vec_lanes a, vec_lanes b) { return vmaxq_u16(a, b); }
VEC_INLINE vec_lanes vec_smaller(vec_lanes a, vec_lanes b) { return vminq_u16(a, b); }

VEC_INLINE vec_lanes vec_choose(vec_choice which, vec_lanes yes, vec_lanes no) {
    return vbslq_u16(which, yes, no);
}
VEC_INLINE vec_lanes vec_zero_if(vec_choice which, vec_lanes a) { return vbicq_u16(a, which); }
VEC_INLINE vec_lanes vec_larger_if(vec_choice which, vec_lanes a, vec_lanes b) {
    return vec_larger(a, vandq_u16(b, which));
}
VEC_INLINE vec_lanes vec_smaller_if(vec_choice which, vec_lanes a, vec_lanes b) {
    return vec_smaller(a, vornq_u16(b, which));
}

VEC_INLINE vec_lanes vec_or_unless(vec_lanes a, vec_lanes b, vec_lanes c) { return a | (b & ~c); }
VEC_INLINE vec_lanes vec_odd(vec_lanes a, vec_lanes b, vec_lanes c) { return a ^ b ^ c; }

/* Where a and b differ, c has the deciding vote. */
VEC_INLINE vec_lanes vec_majority(vec_lanes a, vec_lanes b, vec_lanes c) {
    return vbslq_u16(a ^ b, c, a);
}

/* One load deals the hands' 16-bit parts to four vectors. No suit's sum carries into the next. */
VEC_INLINE struct vec_suits vec_load_hands(uint64_t head, const uint64_t *tails) {
    uint16x8x4_t parts = vld4q_u16((const uint16_t *)tails);
    struct vec_suits suits;
#pragma GCC unroll 4
    for (int suit = 0; suit < 4; suit++)
        suits.suit[suit] = vaddq_u16(parts.val[suit], vdupq_n_u16(head >> 16 * suit));
    return suits;
}

#define VEC_TABLE(f) ((uint8x16_t){VEC_16(f, 0)})

VEC_INLINE vec_lanes vec_look_up(const uint16_t *table, vec_lanes indices) {
    vec_lanes low = (vec_lanes)vqtbl1q_u8(VEC_TABLE(VEC_LOW_ENTRY), (uint8x16_t)indices);
    vec_lanes high = (vec_lanes)vqtbl1q_u8(VEC_TABLE(VEC_HIGH_ENTRY), (uint8x16_t)indices);
    return vec_has_high_bytes(table) ? low | high << 8 : low;
}

#define VEC_ROW_START(i) (uint8_t)((i) * size)

/* From 16 rows of `size` cards, 4 to 7, to one vector for each place in a row. A look-up reaches 64
 * bytes, so one takes the first 64 and another the last, and neither reads outside the rows. The
 * second leaves a lane as it is if its index is out of range. */
VEC_INLINE void vec_places(const uint8_t *cards, int size, uint8x16_t places[7]) {
    const uint8_t last_start = 16 * size - 64;
    uint8x16x4_t first, last;
    memcpy(&first, cards, sizeof first);
    memcpy(&last, cards + last_start, sizeof last);
#pragma GCC unroll 7
    for (int place = 0; place < size; place++) {
        uint8x16_t sources = VEC_TABLE(VEC_ROW_START) + (uint8_t)place;
        places[place] = vqtbl4q_u8(first, sources);
        if (last_start)
            places[place] = vqtbx4q_u8(places[place], last, sources - last_start);
    }
}

/* Each suit's low and high byte come from a table of 16, which gives zero for a larger index. Less
 * the suit's first card, every card of another suit is 13 or more. */
#define VEC_ENTRY(i) ((i) < 13 ? VEC_CARD(i) : 0)
#define VEC_LOW_BYTE(i) (VEC_ENTRY(i) & 0xFF)
#define VEC_HIGH_BYTE(i) (VEC_ENTRY(i) >> 8)

VEC_INLINE void vec_load_cards(const uint8_t *cards, int size, struct vec_suits *groups) {
    for (int row = 0; row < VEC_STEP; row += 16, groups += 2) {
        uint8x16_t places[7];
        vec_places(cards + size * row, size, places);
#pragma GCC unroll 4
        for (int suit = 0; suit < 4; suit++) {
            uint8x16_t low = {0}, high = {0};
#pragma GCC unroll 7
            for (int place = 0; place < size; place++) {
                uint8x16_t face = places[place] - (uint8_t)(13 * suit);
                low += vqtbl1q_u8(VEC_TABLE(VEC_LOW_BYTE), face);
                high += vqtbl1q_u8(VEC_TABLE(VEC_HIGH_BYTE), face);
            }
            groups[0].suit[suit] = (vec_lanes)vzip1q_u8(low, high);
            groups[1].suit[suit] = (vec_lanes)vzip2q_u8(low, high);
        }
    }
}

VEC_INLINE void vec_store(struct vec_values values, uint32_t *out) {
    vst1q_u32(out, (uint32x4_t)vzip1q_u16(values.minor, values.major));
    vst1q_u32(out + 4, (uint32x4_t)vzip2q_u16(values.minor, values.major));
}

VEC_INLINE void vec_store_lanes(vec_lanes lanes, uint16_t *out) { vst1q_u16(out, lanes); }
