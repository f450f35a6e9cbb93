/* OMA with 32 hands a step, for AVX2. Included by lanes.h. avx512.h says what each part does. */
#include <immintrin.h>

#define OMA_ZIP(half, bits, a, b) _mm256_unpack##half##_epi##bits((oma_raw)(a), (oma_raw)(b))
#define OMA_TABLE(f) ((oma_bytes){OMA_16(f, 0), OMA_16(f, 0)})
#define OMA_FACE_TABLE(f) ((oma_bytes){OMA_13(f), 0, 0, 0, OMA_13(f)})

/* Rows `row` and `row` + 4 of eight. The last is loaded early, so as to end where it does. */
OMA_INLINE oma_raw oma_load_rows(const uint8_t *rows, int row) {
    enum { early = 16 - PET_CARDS };
    const uint8_t *low = rows + row * PET_CARDS, *high = low + 4 * PET_CARDS;
    __m128i upper = row < 3
                        ? _mm_loadu_si128((const __m128i *)high)
                        : _mm_srli_si128(_mm_loadu_si128((const __m128i *)(high - early)), early);
    __m128i lower = _mm_loadu_si128((const __m128i *)low);
    return _mm256_insertf128_si256(_mm256_castsi128_si256(lower), upper, 1);
}

OMA_INLINE oma_bytes oma_look_up(oma_bytes table, oma_bytes indices) {
    return (oma_bytes)_mm256_shuffle_epi8((oma_raw)table, (oma_raw)indices);
}

OMA_INLINE oma_bytes oma_smaller(oma_bytes a, oma_bytes b) {
    return (oma_bytes)_mm256_min_epu8((oma_raw)a, (oma_raw)b);
}

OMA_INLINE oma_words oma_and_not(oma_words a, oma_words b) {
    return (oma_words)_mm256_andnot_si256((oma_raw)b, (oma_raw)a);
}

OMA_INLINE oma_words oma_blend(oma_words all_ones, oma_words yes, oma_words no) {
#ifdef __AVX512VL__ /* GCC 12 would compile a blend by an inverted mask as if it were not */
    return no ^ ((yes ^ no) & all_ones);
#else
    return (oma_words)_mm256_blendv_epi8((oma_raw)no, (oma_raw)yes, (oma_raw)all_ones);
#endif
}

OMA_INLINE oma_bytes oma_in_order(oma_bytes bytes) {
    const oma_raw fours = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    return (oma_bytes)_mm256_permutevar8x32_epi32((oma_raw)bytes, fours);
}

OMA_INLINE oma_words oma_half_in_order(oma_words words) {
    return (oma_words)_mm256_permute4x64_epi64((oma_raw)words, 0xD8);
}

#include "narrow.h"
