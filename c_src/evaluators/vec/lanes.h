/* VEC's vectors: one hand in each 16-bit lane, as many lanes as the target CPU has.
 *
 * Plain operators come from the vector extension of GCC and Clang. Each path's header adds the
 * rest: a type vec_choice with a yes or no for each lane, the tests that make one, the operations
 * that obey one, a look-up in a small table, and the loads and stores that move hands between
 * memory and lanes. */
#ifndef VEC_LANES_H
#define VEC_LANES_H

#include <stdint.h>

#include "../../pet_utils.h"
#include "../vector_path.h"
#include "variant.h"

#define VEC_LANES (VECTOR_PATH == VECTOR_AVX512 ? 32 : VECTOR_PATH == VECTOR_AVX2 ? 16 : 8)

#define VEC_INLINE static inline __attribute__((always_inline))

/* A step is the hands that one call of vec_load_cards takes, in so many vectors. */
enum { VEC_STEP = 32, VEC_GROUPS = VEC_STEP / VEC_LANES };

/* The parts of a suit's 16 bits. Such constants are macros, as C++ cannot put an enum in lanes. */
#define VEC_FACES 0x1FFF
#define VEC_ONE_CARD 0x2000

typedef uint16_t vec_lanes __attribute__((vector_size(2 * VEC_LANES)));

/* Which suit is which does not matter, and may differ from lane to lane. */
struct vec_suits {
    vec_lanes suit[4];
};

/* The high and low halves of the 32-bit values. */
struct vec_values {
    vec_lanes major, minor;
};

VEC_INLINE vec_lanes vec_all(uint16_t each) { return (vec_lanes){0} + each; }

/* The same hand in every lane. */
VEC_INLINE struct vec_suits vec_all_suits(uint64_t hand) {
    return (struct vec_suits){
        {vec_all(hand), vec_all(hand >> 16), vec_all(hand >> 32), vec_all(hand >> 48)}};
}

/* f(i), f(i + 1) and so on, to write tables as constants. */
#define VEC_8(f, i) f(i), f(i + 1), f(i + 2), f(i + 3), f(i + 4), f(i + 5), f(i + 6), f(i + 7)
#define VEC_16(f, i) VEC_8(f, i), VEC_8(f, i + 8)
#define VEC_32(f, i) VEC_16(f, i), VEC_16(f, i + 16)
#define VEC_64(f) VEC_32(f, 0), VEC_32(f, 32)

/* For vec_look_up, whose `table` has 16 constant entries, of which the first is 0. Where the CPU
 * looks up bytes, the high bytes of the indices find that 0. */
#define VEC_LOW_ENTRY(i) (uint8_t)table[i]
#define VEC_HIGH_ENTRY(i) (uint8_t)(table[i] >> 8)
VEC_INLINE int vec_has_high_bytes(const uint16_t *table) {
    return (table[1] | table[2] | table[3] | table[4] | table[5] | table[6] | table[7] | table[8] |
            table[9] | table[10] | table[11] | table[12] | table[13] | table[14] | table[15]) >
           0xFF;
}

/* Which bit of its suit a card has, and the way back. */
#define VEC_BIT(card) (((card) + VEC_HAS(VEC_ACES_LOW)) % 13)
static inline int vec_card_at(int suit, int bit) {
    return 13 * suit + (bit + 13 - VEC_HAS(VEC_ACES_LOW)) % 13;
}

#define VEC_CARD(card) ((VEC_ONE_CARD | 1ull << VEC_BIT(card)) << 16 * ((card) / 13 % 4))
static const uint64_t vec_cards[] = {VEC_64(VEC_CARD)};

/* Hands from `count` rows of `size` card numbers, one card at a time. */
VEC_INLINE void vec_build(const uint8_t *cards, int count, int size, uint64_t *hands) {
    for (int row = 0; row < count; row++, cards += size) {
        uint64_t hand = 0;
        for (int place = 0; place < size; place++)
            hand += vec_cards[cards[place] % 64];
        hands[row] = hand;
    }
}

#if VECTOR_PATH == VECTOR_AVX512
#include "avx512.h"
#elif VECTOR_PATH == VECTOR_AVX2
#include "avx2.h"
#elif VECTOR_PATH == VECTOR_NEON
#include "neon.h"
#else
#include "portable.h"
#endif

#endif
