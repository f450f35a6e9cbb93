/* What vec_tally of high.h finds out, but straight from card numbers, for AVX2.
 *
 * AVX2 has no quick way to sort cards into four suits, and a high hand needs only one of them. So
 * this finds the suit that could make a flush, and otherwise counts faces whatever their suit. It
 * works on 32 hands, one in each byte. */
#ifndef VEC_HIGH_AVX2_H
#define VEC_HIGH_AVX2_H

#include "high.h"

typedef int8_t vec_bytes __attribute__((vector_size(32)));

/* Hands whose cards say whether they are of the one suit that could flush. */
struct vec_marked {
    vec_bytes cards[7]; /* the face in the low four bits; above those, 0 only for that suit */
    vec_bytes in_suit;  /* how many of the cards are of it */
};

/* From 13 * suit + face to 16 * suit + face. Five times a card still fits in its byte, and has the
 * suit in the top two bits. The second product makes 3 * suit of those. */
VEC_INLINE __m256i vec_suit_and_face(__m256i cards) {
    __m256i five = _mm256_set1_epi16(5);
    __asm__("" : "+x"(five)); /* or compilers would multiply in two instructions */
    __m256i suit = _mm256_and_si256(_mm256_mullo_epi16(cards, five), _mm256_set1_epi8(-64));
    return _mm256_add_epi8(cards, _mm256_mulhi_epu16(suit, _mm256_set1_epi16(3 << 10)));
}

/* A card of the flush, if there is one. A flush has most of any three of six cards, and most of any
 * five of seven, so it has their median. */
VEC_INLINE __m256i vec_median(const __m256i *cards, int size) {
    __m256i a = cards[0], b = cards[1], c = cards[2];
    if (size == 5)
        return a;
    if (size == 7) { /* neither the lowest nor the highest of four can be the median of five */
        __m256i low = _mm256_min_epu8(a, b), high = _mm256_max_epu8(a, b);
        a = _mm256_max_epu8(low, _mm256_min_epu8(cards[3], cards[4]));
        b = _mm256_min_epu8(high, _mm256_max_epu8(cards[3], cards[4]));
    }
    return _mm256_max_epu8(_mm256_min_epu8(a, b), _mm256_min_epu8(_mm256_max_epu8(a, b), c));
}

/* `places` is from vec_places. */
VEC_INLINE void vec_mark_suit(const __m256i *places, int size, struct vec_marked *marked) {
    __m256i cards[7];
    for (int place = 0; place < size; place++)
        cards[place] = vec_suit_and_face(places[place]);
    vec_bytes suit = (vec_bytes)vec_median(cards, size) & 0x30, outside = {0};
    for (int place = 0; place < size; place++) {
        marked->cards[place] = (vec_bytes)cards[place] ^ suit;
        outside += marked->cards[place] > 15; /* true is -1 */
    }
    marked->in_suit = outside + (int8_t)size;
}

/* The faces that are held once or three times, at least twice, and four times. */
struct vec_counts {
    vec_lanes odd, twice, four;
};

/* One byte of each of those masks. `bits` has that byte of each face's bit. Three full adders add
 * up the cards, and each of their carries a, b and c is a pair. */
VEC_INLINE struct vec_counts vec_count_faces(__m256i bits, const __m256i *cards, int size) {
    vec_lanes of[7] = {0};
    for (int place = 0; place < size; place++)
        of[place] = (vec_lanes)_mm256_shuffle_epi8(bits, cards[place]);
    vec_lanes early = vec_odd(of[0], of[1], of[2]), a = vec_majority(of[0], of[1], of[2]);
    vec_lanes late = vec_odd(of[3], of[5], of[6]), b = vec_majority(of[3], of[5], of[6]);
    vec_lanes c = vec_majority(early, late, of[4]);
    return (struct vec_counts){vec_odd(early, late, of[4]), a | b | c, (a & b) | ((a | b) & c)};
}

/* The 16-bit lanes of the first or second 16 hands, from their low and high bytes. */
VEC_INLINE vec_lanes vec_widen(int group, vec_lanes low, vec_lanes high) {
    return (vec_lanes)(group ? _mm256_unpackhi_epi8((__m256i)low, (__m256i)high)
                             : _mm256_unpacklo_epi8((__m256i)low, (__m256i)high));
}

#define VEC_LOW_FACE(face) (1 << (face) & 0xFF)
#define VEC_HIGH_FACE(face) (1 << (face) >> 8)

/* As struct vec_counts, for whole masks. Of the longest suit, vec_score reads only the count less
 * one, in the top three bits. */
struct vec_counted {
    vec_lanes odd, twice, four, longest;
};

VEC_INLINE void vec_count(const struct vec_marked *marked, int size, struct vec_counted *groups) {
    /* In a flush, the other suits' cards are raised to 128 or more, which look up as no face. */
    __m256i raise = (__m256i)((marked->in_suit > 4) & 0x70), cards[7];
    for (int place = 0; place < size; place++) {
        cards[place] = (__m256i)marked->cards[place];
        if (size > 5)
            cards[place] = _mm256_add_epi8(cards[place], raise);
    }
    struct vec_counts low = vec_count_faces(VEC_TABLE(VEC_LOW_FACE), cards, size);
    struct vec_counts high = vec_count_faces(VEC_TABLE(VEC_HIGH_FACE), cards, size);
    vec_lanes longest = (vec_lanes)(marked->in_suit - 1) << 5;
    for (int group = 0; group < VEC_GROUPS; group++)
        groups[group] = (struct vec_counted){
            vec_widen(group, low.odd, high.odd), vec_widen(group, low.twice, high.twice),
            vec_widen(group, low.four, high.four), vec_widen(group, longest, longest)};
}

VEC_INLINE struct vec_tally vec_tally_counted(struct vec_counted hands) {
    vec_lanes thrice = (hands.odd & hands.twice) | hands.four;
    return (struct vec_tally){hands.longest, hands.twice, thrice, hands.four,
                              hands.odd | hands.twice};
}

#endif
