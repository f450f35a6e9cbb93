/* VEC with 16 lanes, for AVX2. Included by lanes.h.
 *
 * Shuffles stay within each 128-bit half, so the low half holds hands 0..3 and 8..11, and the high
 * half hands 4..7 and 12..15. vec_store then needs no shuffle across them. */
#include <immintrin.h>

#include "masks.h"

/* With AVX-512VL, GCC 12 compiles a blend by an inverted mask as if it were not inverted. The plain
 * operators are one instruction there anyway. */
VEC_INLINE vec_lanes vec_choose(vec_choice which, vec_lanes yes, vec_lanes no) {
#ifdef __AVX512VL__
    return yes ^ ((yes ^ no) & which);
#else
    return (vec_lanes)_mm256_blendv_epi8((__m256i)yes, (__m256i)no, (__m256i)which);
#endif
}
VEC_INLINE vec_lanes vec_larger(vec_lanes a, vec_lanes b) {
    return (vec_lanes)_mm256_max_epu16((__m256i)a, (__m256i)b);
}
VEC_INLINE vec_lanes vec_smaller(vec_lanes a, vec_lanes b) {
    return (vec_lanes)_mm256_min_epu16((__m256i)a, (__m256i)b);
}
VEC_INLINE vec_lanes vec_or_unless(vec_lanes a, vec_lanes b, vec_lanes c) {
    return a | (vec_lanes)_mm256_andnot_si256((__m256i)c, (__m256i)b);
}

/* The first of the two neighbouring hands that lie at place `pair` of the low half. */
VEC_INLINE int vec_pair_start(int pair) { return 8 * (pair / 2) + 2 * (pair % 2); }

/* GCC lacks the intrinsics for these two: _mm256_setr_m128i before version 8, and
 * _mm256_loadu2_m128i before 10. */
VEC_INLINE __m256i vec_join_halves(__m128i low, __m128i high) {
    return _mm256_insertf128_si256(_mm256_castsi128_si256(low), high, 1);
}
VEC_INLINE __m256i vec_load_halves(const void *low, const void *high) {
    return vec_join_halves(_mm_loadu_si128((const __m128i *)low),
                           _mm_loadu_si128((const __m128i *)high));
}

/* Transposes 4 by 4 elements of 32 bits in each half. */
VEC_INLINE void vec_transpose(const __m256i rows[4], __m256i columns[4]) {
    __m256i low01 = _mm256_unpacklo_epi32(rows[0], rows[1]);
    __m256i low23 = _mm256_unpacklo_epi32(rows[2], rows[3]);
    __m256i high01 = _mm256_unpackhi_epi32(rows[0], rows[1]);
    __m256i high23 = _mm256_unpackhi_epi32(rows[2], rows[3]);
    columns[0] = _mm256_unpacklo_epi64(low01, low23);
    columns[1] = _mm256_unpackhi_epi64(low01, low23);
    columns[2] = _mm256_unpacklo_epi64(high01, high23);
    columns[3] = _mm256_unpackhi_epi64(high01, high23);
}

VEC_INLINE struct vec_suits vec_load_hands(uint64_t head, const uint64_t *tails) {
    const __m256i by_suit = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15));
    __m256i pairs[4], suits[4];
    for (int pair = 0; pair < 4; pair++) {
        const uint64_t *low = tails + vec_pair_start(pair);
        __m256i hands = _mm256_add_epi64(vec_load_halves(low, low + 4), _mm256_set1_epi64x(head));
        pairs[pair] = _mm256_shuffle_epi8(hands, by_suit);
    }
    vec_transpose(pairs, suits);
    return (struct vec_suits){
        {(vec_lanes)suits[0], (vec_lanes)suits[1], (vec_lanes)suits[2], (vec_lanes)suits[3]}};
}

#define VEC_TABLE(f) ((__m256i)(__v32qu){VEC_16(f, 0), VEC_16(f, 0)})

VEC_INLINE vec_lanes vec_look_up(const uint16_t *table, vec_lanes indices) {
    vec_lanes low = (vec_lanes)_mm256_shuffle_epi8(VEC_TABLE(VEC_LOW_ENTRY), (__m256i)indices);
    vec_lanes high = (vec_lanes)_mm256_shuffle_epi8(VEC_TABLE(VEC_HIGH_ENTRY), (__m256i)indices);
    return vec_has_high_bytes(table) ? low | high << 8 : low;
}

/* Where byte i comes from, when two rows of `size` bytes are interleaved. */
#define VEC_BY_PLACE(i) (uint8_t)((i) % 2 * size + (i) / 2)

/* From 32 rows of `size` cards to one vector of 32 bytes for each place in a row. */
VEC_INLINE void vec_places(const uint8_t *cards, int size, __m256i places[8]) {
    /* Two hands are less than 16 bytes. The high half is loaded early by the difference, so as
     * never to read past the last hand. Its indices are larger to match. */
    const int slack = 16 - 2 * size;
    const __m256i halves = _mm256_add_epi8(
        VEC_TABLE(VEC_BY_PLACE), vec_join_halves(_mm_setzero_si128(), _mm_set1_epi8(slack)));
    __m256i pairs[8], early[4], late[4];
    for (int pair = 0; pair < 8; pair++) {
        const uint8_t *low = cards + size * vec_pair_start(pair);
        pairs[pair] = _mm256_shuffle_epi8(vec_load_halves(low, low + 4 * size - slack), halves);
    }
    for (int i = 0; i < 4; i++) {
        early[i] = _mm256_unpacklo_epi16(pairs[2 * i], pairs[2 * i + 1]);
        late[i] = _mm256_unpackhi_epi16(pairs[2 * i], pairs[2 * i + 1]);
    }
    __m256i all[8];
    vec_transpose(early, all);
    vec_transpose(late, all + 4);
    for (int place = 0; place < size; place++)
        places[place] = all[place];
}

/* Each suit's low and high byte come from a byte shuffle, which gives zero for an index of 128 or
 * more. A saturating add puts faces 0..12 at 115..127, entries 3..15, and other suits above. */
#define VEC_ENTRY(i) ((i) < 3 ? 0 : VEC_CARD(((i) + 13 - 3) % 13))
#define VEC_LOW_BYTE(i) (VEC_ENTRY(i) & 0xFF)
#define VEC_HIGH_BYTE(i) (VEC_ENTRY(i) >> 8)

VEC_INLINE void vec_load_cards(const uint8_t *cards, int size, struct vec_suits *groups) {
    const __m256i low_byte = VEC_TABLE(VEC_LOW_BYTE), high_byte = VEC_TABLE(VEC_HIGH_BYTE);
    __m256i places[8];
    vec_places(cards, size, places);
    for (int suit = 0; suit < 4; suit++) {
        __m256i low = _mm256_setzero_si256(), high = low;
        for (int place = 0; place < size; place++) {
            __m256i face = _mm256_sub_epi8(places[place], _mm256_set1_epi8(13 * suit));
            __m256i index = _mm256_adds_epu8(face, _mm256_set1_epi8(115));
            low = _mm256_add_epi8(low, _mm256_shuffle_epi8(low_byte, index));
            high = _mm256_add_epi8(high, _mm256_shuffle_epi8(high_byte, index));
        }
        groups[0].suit[suit] = (vec_lanes)_mm256_unpacklo_epi8(low, high);
        groups[1].suit[suit] = (vec_lanes)_mm256_unpackhi_epi8(low, high);
    }
}

VEC_INLINE void vec_store(struct vec_values values, uint32_t *out) {
    __m256i minor = (__m256i)values.minor, major = (__m256i)values.major;
    _mm256_storeu_si256((__m256i *)out, _mm256_unpacklo_epi16(minor, major));
    _mm256_storeu_si256((__m256i *)(out + 8), _mm256_unpackhi_epi16(minor, major));
}

VEC_INLINE void vec_store_lanes(vec_lanes lanes, uint16_t *out) {
    _mm256_storeu_si256((__m256i *)out, _mm256_permute4x64_epi64((__m256i)lanes, 0xD8));
}
