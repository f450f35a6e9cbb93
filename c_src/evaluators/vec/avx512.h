/* VEC with 32 lanes, for AVX-512 as Ice Lake and Zen 4 have it. Included by lanes.h.
 *
 * Even lanes hold hands 0..15 and odd lanes hands 16..31. */
#include <immintrin.h>

typedef __mmask32 vec_choice;

VEC_INLINE vec_choice vec_overlap(vec_lanes a, vec_lanes b) {
    return _mm512_test_epi16_mask((__m512i)a, (__m512i)b);
}
VEC_INLINE vec_choice vec_at_least(vec_lanes a, int16_t limit) {
    return _mm512_cmpge_epi16_mask((__m512i)a, (__m512i)vec_all(limit));
}
VEC_INLINE vec_choice vec_negative(vec_lanes a) { return _mm512_movepi16_mask((__m512i)a); }

VEC_INLINE vec_lanes vec_choose(vec_choice which, vec_lanes yes, vec_lanes no) {
    return (vec_lanes)_mm512_mask_mov_epi16((__m512i)no, which, (__m512i)yes);
}
VEC_INLINE vec_lanes vec_zero_if(vec_choice which, vec_lanes a) {
    return vec_choose(which, vec_all(0), a);
}
VEC_INLINE vec_lanes vec_larger(vec_lanes a, vec_lanes b) {
    return (vec_lanes)_mm512_max_epu16((__m512i)a, (__m512i)b);
}
VEC_INLINE vec_lanes vec_smaller(vec_lanes a, vec_lanes b) {
    return (vec_lanes)_mm512_min_epu16((__m512i)a, (__m512i)b);
}
VEC_INLINE vec_lanes vec_larger_if(vec_choice which, vec_lanes a, vec_lanes b) {
    return (vec_lanes)_mm512_mask_max_epu16((__m512i)a, which, (__m512i)a, (__m512i)b);
}
VEC_INLINE vec_lanes vec_smaller_if(vec_choice which, vec_lanes a, vec_lanes b) {
    return (vec_lanes)_mm512_mask_min_epu16((__m512i)a, which, (__m512i)a, (__m512i)b);
}

/* The last argument is the truth table, indexed by the three input bits. */
VEC_INLINE vec_lanes vec_odd(vec_lanes a, vec_lanes b, vec_lanes c) {
    return (vec_lanes)_mm512_ternarylogic_epi32((__m512i)a, (__m512i)b, (__m512i)c, 0x96);
}
VEC_INLINE vec_lanes vec_majority(vec_lanes a, vec_lanes b, vec_lanes c) {
    return (vec_lanes)_mm512_ternarylogic_epi32((__m512i)a, (__m512i)b, (__m512i)c, 0xE8);
}
VEC_INLINE vec_lanes vec_or_unless(vec_lanes a, vec_lanes b, vec_lanes c) {
    return (vec_lanes)_mm512_ternarylogic_epi32((__m512i)a, (__m512i)b, (__m512i)c, 0xF4);
}

#define VEC_WHOLE_ENTRY(i) table[i]
VEC_INLINE vec_lanes vec_look_up(const uint16_t *table, vec_lanes indices) {
    vec_lanes entries = {VEC_16(VEC_WHOLE_ENTRY, 0)};
    return (vec_lanes)_mm512_permutexvar_epi16((__m512i)indices, (__m512i)entries);
}

/* From four vectors of eight whole hands to one vector a suit. */
VEC_INLINE struct vec_suits vec_transpose(const __m512i hands[4]) {
    /* Two suits of a hand are one 32-bit element: 0x88 picks the even ones, and 0xDD the odd. */
#define VEC_PICK(i, which)                                                                         \
    ((__m512i)_mm512_shuffle_ps((__m512)hands[i], (__m512)hands[i + 1], which))
    __m512i early[] = {VEC_PICK(0, 0x88), VEC_PICK(0, 0xDD)};
    __m512i late[] = {VEC_PICK(2, 0x88), VEC_PICK(2, 0xDD)};
    struct vec_suits suits;
    for (int i = 0; i < 2; i++) {
        /* The late hands get these two suits the other way round, which costs nothing. */
        suits.suit[2 * i] = (vec_lanes)_mm512_mask_blend_epi16(0xAAAAAAAA, early[i], late[i]);
        suits.suit[2 * i + 1] = (vec_lanes)_mm512_shrdi_epi32(early[i], late[i], 16);
    }
    return suits;
}

VEC_INLINE struct vec_suits vec_load_hands(uint64_t head, const uint64_t *tails) {
    __m512i hands[4];
    for (int i = 0; i < 4; i++)
        hands[i] = _mm512_add_epi64(_mm512_loadu_si512(tails + 8 * i), _mm512_set1_epi64(head));
    return vec_transpose(hands);
}

#define VEC_TABLE(f) ((__m512i)(__v64qu){VEC_64(f)})

/* Where a card's bit goes in its hand. If suits are to be counted it is three places too high, to
 * leave room for one funnel shift that brings in the count. */
enum { VEC_COUNT_BITS = VEC_HAS(VEC_FACES_ONLY) ? 0 : 3 };
#define VEC_PLACE(card) ((16 * ((card) / 13) + VEC_BIT(card) + VEC_COUNT_BITS) % 64)
#define VEC_ITS_BYTE(card) (1 << VEC_PLACE(card) / 8)
#define VEC_ITS_BIT(card) (1 << VEC_PLACE(card) % 8)

/* Where byte i comes from, when rows of `size` bytes are spread out to eight each. */
#define VEC_SPREAD(i) (uint8_t)((i) / 8 * size + (i) % 8)

/* Eight hands from rows of `size` card numbers, as a product of bit matrices.
 *
 * Let row i of B mark the byte of card i, and row i of P its bit in that byte. The hand, as 8 by 8
 * bits, is then transpose(B) * P: the sum is an exclusive or, but no two cards share a place. GFNI
 * multiplies such matrices, and also transposes them when one side is a diagonal.
 *
 * The load takes 64 bytes. It starts `early` bytes before the cards where it would run past the
 * last of them: a masked load would wait for its register's old value on Zen. */
VEC_INLINE __m512i vec_eight_hands(const uint8_t *cards, int size, int early) {
    const __mmask64 in_row = 0x0101010101010101ull * ((1 << size) - 1);
    const __m512i diagonal = _mm512_set1_epi64(0x8040201008040201ull);
    const __m512i antidiagonal = _mm512_set1_epi64(0x0102040810204080ull);

    __m512i rows =
        _mm512_permutexvar_epi8((__m512i)((__v64qu)VEC_TABLE(VEC_SPREAD) + (uint8_t)early),
                                _mm512_loadu_si512(cards - early));
    __m512i bytes = _mm512_maskz_permutexvar_epi8(in_row, rows, VEC_TABLE(VEC_ITS_BYTE));
    __m512i bits = _mm512_permutexvar_epi8(rows, VEC_TABLE(VEC_ITS_BIT));
    __m512i faces =
        _mm512_gf2p8affine_epi64_epi8(_mm512_gf2p8affine_epi64_epi8(diagonal, bytes, 0),
                                      _mm512_gf2p8affine_epi64_epi8(antidiagonal, bits, 0), 0);
    if (VEC_HAS(VEC_FACES_ONLY))
        return faces;
    return _mm512_shrdi_epi16(faces, _mm512_popcnt_epi16(faces), VEC_COUNT_BITS);
}

VEC_INLINE void vec_load_cards(const uint8_t *cards, int size, struct vec_suits *groups) {
    __m512i hands[4];
    for (int i = 0; i < 4; i++) {
        int start = 8 * size * i, excess = start + 64 - VEC_STEP * size;
        hands[i] = vec_eight_hands(cards + start, size, excess > 0 ? excess : 0);
    }
    *groups = vec_transpose(hands);
}

VEC_INLINE void vec_store(struct vec_values values, uint32_t *out) {
    /* Where vec_transpose put hands 0..15. The lanes of the major half count from 32. */
    const __v16si early = {0, 2, 8, 10, 16, 18, 24, 26, 4, 6, 12, 14, 20, 22, 28, 30};
    for (int half = 0; half < 2; half++) {
        __m512i sources = (__m512i)((early + half) | (early + half + 32) << 16);
        _mm512_storeu_si512(
            out + 16 * half,
            _mm512_permutex2var_epi16((__m512i)values.minor, sources, (__m512i)values.major));
    }
}

VEC_INLINE void vec_store_lanes(vec_lanes lanes, uint16_t *out) {
    const vec_lanes sources = {0, 2, 8, 10, 16, 18, 24, 26, 4, 6, 12, 14, 20, 22, 28, 30,
                               1, 3, 9, 11, 17, 19, 25, 27, 5, 7, 13, 15, 21, 23, 29, 31};
    _mm512_storeu_si512(out, _mm512_permutexvar_epi16((__m512i)sources, (__m512i)lanes));
}
