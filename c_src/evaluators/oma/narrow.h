/* What the AVX2, NEON and portable paths share: tables of 16 bytes, and no mask registers. */

OMA_INLINE oma_raw oma_load_quad(const uint8_t *rows, int quad) {
    oma_raw a = oma_load_rows(rows, 0), b = oma_load_rows(rows, 1);
    oma_raw c = oma_load_rows(rows, 2), d = oma_load_rows(rows, 3);
    oma_raw ab = quad < 2 ? OMA_ZIP(lo, 8, a, b) : OMA_ZIP(hi, 8, a, b);
    oma_raw cd = quad < 2 ? OMA_ZIP(lo, 8, c, d) : OMA_ZIP(hi, 8, c, d);
    return quad % 2 ? OMA_ZIP(hi, 16, ab, cd) : OMA_ZIP(lo, 16, ab, cd);
}

/* Takes `amount` off the bytes that are at least that: the others would wrap round and grow. */
OMA_INLINE oma_bytes oma_reduce(oma_bytes bytes, uint8_t amount) {
    return oma_smaller(bytes, bytes - amount);
}

OMA_INLINE oma_bytes oma_faces(oma_bytes cards) { return oma_reduce(oma_reduce(cards, 26), 13); }
OMA_INLINE oma_bytes oma_suits(oma_bytes cards) { return cards - oma_faces(cards); }

#define OMA_BY_FACE(f, cards) oma_look_up(OMA_FACE_TABLE(f), oma_faces(cards))

OMA_INLINE oma_bytes oma_add_if_equal(oma_bytes a, oma_bytes b, oma_bytes sum, oma_bytes term) {
    return sum + (term & (oma_bytes)(a == b));
}

OMA_INLINE oma_words oma_odd(oma_words a, oma_words b, oma_words c) { return a ^ b ^ c; }
OMA_INLINE oma_words oma_majority(oma_words a, oma_words b, oma_words c) {
    return (a & b) | ((a ^ b) & c);
}

OMA_INLINE oma_words oma_when(oma_words test, oma_words yes) {
    return oma_and_not(yes, (oma_words)(test == 0));
}
OMA_INLINE oma_words oma_unless(oma_words test, oma_words no) {
    return no & (oma_words)(test == 0);
}
OMA_INLINE oma_words oma_less_one_unless(oma_words test, oma_words words) {
    return words + (oma_words)(test == 0);
}
OMA_INLINE oma_words oma_choose(oma_words test, oma_words yes, oma_words no) {
    return oma_blend((oma_words)(test == 0), no, yes);
}

#ifndef OMA_HAS_REVERSE
#define OMA_REVERSED_NIBBLE(i) ((i & 1) << 3 | (i & 2) << 1 | (i & 4) >> 1 | (i & 8) >> 3)
OMA_INLINE oma_bytes oma_reverse(oma_bytes bytes) {
    const oma_bytes nibbles = OMA_TABLE(OMA_REVERSED_NIBBLE);
    return oma_look_up(nibbles << 4, bytes & 15) | oma_look_up(nibbles, bytes >> 4);
}
#endif
