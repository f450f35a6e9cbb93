/* OMA with 64 hands a step, for AVX-512 as Ice Lake and Zen 4 have it. Included by lanes.h. */
#include <immintrin.h>

/* Interleaves the elements of `bits` bits in the `lo` or `hi` half of each block. */
#define OMA_ZIP(half, bits, a, b) _mm512_unpack##half##_epi##bits((oma_raw)(a), (oma_raw)(b))

/* Byte i is f(i). Narrower paths repeat the first 16 in each block. */
#define OMA_TABLE(f) ((oma_bytes){OMA_16(f, 0), OMA_16(f, 16), OMA_16(f, 32), OMA_16(f, 48)})

/* Where byte i of the first quad lies in 16 rows. */
#define OMA_SOURCE(i) ((i / 16 * 4 + i % 4) * PET_CARDS + i / 4 % 4)

/* Four places of 16 rows. Each block has four rows: their first place, their second, and so on.
 * The rows span three vectors, of which the last is loaded early so as to end where they do. */
OMA_INLINE oma_raw oma_load_quad(const uint8_t *rows, int quad) {
    const uint8_t last = 16 * PET_CARDS - 64;
    oma_bytes sources = OMA_TABLE(OMA_SOURCE) + (uint8_t)(4 * quad);
    oma_raw early = _mm512_permutex2var_epi8(_mm512_loadu_si512(rows), (oma_raw)sources,
                                             _mm512_loadu_si512(rows + 64));
    return _mm512_mask_permutexvar_epi8(early, _mm512_movepi8_mask((oma_raw)sources),
                                        (oma_raw)(sources - last), _mm512_loadu_si512(rows + last));
}

/* In each block, the bytes of `table` at these indices, 0..15. */
OMA_INLINE oma_bytes oma_look_up(oma_bytes table, oma_bytes indices) {
    return (oma_bytes)_mm512_shuffle_epi8((oma_raw)table, (oma_raw)indices);
}

/* f(face) of each card, where f is a macro. OMA_NO_CARD gives 0. */
#define OMA_FACE_TABLE(f) ((oma_bytes){OMA_13(f), OMA_13(f), OMA_13(f), OMA_13(f)})
#define OMA_BY_FACE(f, cards)                                                                      \
    ((oma_bytes)_mm512_permutexvar_epi8((oma_raw)(cards), (oma_raw)OMA_FACE_TABLE(f)))

/* Any four different numbers would do. OMA_NO_CARD may have any of them. */
#define OMA_SUIT(card) (card / 13 % 4)
OMA_INLINE oma_bytes oma_suits(oma_bytes cards) {
    return (oma_bytes)_mm512_permutexvar_epi8((oma_raw)cards, (oma_raw)OMA_TABLE(OMA_SUIT));
}

/* sum + term where a equals b, and sum elsewhere. */
OMA_INLINE oma_bytes oma_add_if_equal(oma_bytes a, oma_bytes b, oma_bytes sum, oma_bytes term) {
    __mmask64 equal = _mm512_cmpeq_epi8_mask((oma_raw)a, (oma_raw)b);
    return (oma_bytes)_mm512_mask_add_epi8((oma_raw)sum, equal, (oma_raw)sum, (oma_raw)term);
}

/* The last argument is the truth table, indexed by the three input bits. */
OMA_INLINE oma_words oma_odd(oma_words a, oma_words b, oma_words c) {
    return (oma_words)_mm512_ternarylogic_epi32((oma_raw)a, (oma_raw)b, (oma_raw)c, 0x96);
}
OMA_INLINE oma_words oma_majority(oma_words a, oma_words b, oma_words c) {
    return (oma_words)_mm512_ternarylogic_epi32((oma_raw)a, (oma_raw)b, (oma_raw)c, 0xE8);
}

/* test ? yes : no, in each lane. */
OMA_INLINE oma_words oma_choose(oma_words test, oma_words yes, oma_words no) {
    __mmask32 which = _mm512_test_epi16_mask((oma_raw)test, (oma_raw)test);
    return (oma_words)_mm512_mask_mov_epi16((oma_raw)no, which, (oma_raw)yes);
}
OMA_INLINE oma_words oma_when(oma_words test, oma_words yes) {
    __mmask32 which = _mm512_test_epi16_mask((oma_raw)test, (oma_raw)test);
    return (oma_words)_mm512_maskz_mov_epi16(which, (oma_raw)yes);
}
OMA_INLINE oma_words oma_unless(oma_words test, oma_words no) {
    __mmask32 which = _mm512_testn_epi16_mask((oma_raw)test, (oma_raw)test);
    return (oma_words)_mm512_maskz_mov_epi16(which, (oma_raw)no);
}
OMA_INLINE oma_words oma_less_one_unless(oma_words test, oma_words words) {
    __mmask32 which = _mm512_testn_epi16_mask((oma_raw)test, (oma_raw)test);
    return (oma_words)_mm512_mask_add_epi16((oma_raw)words, which, (oma_raw)words,
                                            _mm512_set1_epi16(-1));
}

/* Reverses the bits of each byte, as a product with a bit matrix. */
OMA_INLINE oma_bytes oma_reverse(oma_bytes bytes) {
    const oma_raw diagonal = _mm512_set1_epi64(0x8040201008040201ull);
    return (oma_bytes)_mm512_gf2p8affine_epi64_epi8((oma_raw)bytes, diagonal, 0);
}

/* Puts bytes, one a hand, back in the order of the rows. */
OMA_INLINE oma_bytes oma_in_order(oma_bytes bytes) {
    const oma_raw fours = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    return (oma_bytes)_mm512_permutexvar_epi32(fours, (oma_raw)bytes);
}

/* The same for the words of half a step. */
OMA_INLINE oma_words oma_half_in_order(oma_words words) {
    const oma_raw fours = _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7);
    return (oma_words)_mm512_permutexvar_epi64(fours, (oma_raw)words);
}
