/* OMA's vectors: one hand in each byte, or in each 16-bit word of two vectors.
 *
 * Plain operators come from the vector extension of GCC and Clang, and each path's header adds the
 * rest. OMA_STEP is the number of hands taken at once. Bytes are joined into words low byte first,
 * so on a big-endian CPU it is undefined, and there are no lanes.
 *
 * Most shuffles stay within a 16-byte block. So hands are dealt to the blocks four at a time, in
 * turn: widening them to 32-bit values then leaves them in order. */
#ifndef OMA_LANES_H
#define OMA_LANES_H

#include <string.h>

#include "../vector_path.h"
#include "cards.h"

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define OMA_STEP (VECTOR_PATH == VECTOR_AVX512 ? 64 : VECTOR_PATH == VECTOR_AVX2 ? 32 : 16)
#endif

#ifdef OMA_STEP
typedef uint8_t oma_bytes __attribute__((vector_size(OMA_STEP)));
typedef uint16_t oma_words __attribute__((vector_size(OMA_STEP)));
typedef long long oma_raw __attribute__((vector_size(OMA_STEP))); /* what intrinsics take */

/* f(i), f(i + 1) and so on, to write tables as constants. */
#define OMA_4(f, i) f((i)), f((i + 1)), f((i + 2)), f((i + 3))
#define OMA_13(f) OMA_4(f, 0), OMA_4(f, 4), OMA_4(f, 8), f(12)
#define OMA_16(f, i) OMA_4(f, i), OMA_4(f, i + 4), OMA_4(f, i + 8), OMA_4(f, i + 12)

/* A board of three or four cards is filled up with this number, which has no face. */
enum { OMA_NO_CARD = OMA_DECK };

/* A row's places, in fours. */
enum { OMA_QUADS = (PET_CARDS + 3) / 4 };

#if VECTOR_PATH == VECTOR_AVX512
#include "avx512.h"
#elif VECTOR_PATH == VECTOR_AVX2
#include "avx2.h"
#elif VECTOR_PATH == VECTOR_NEON
#include "neon.h"
#else
#include "portable.h"
#endif

OMA_INLINE oma_words oma_all(uint16_t each) { return (oma_words){0} + each; }

/* A step's bytes are widened to two halves, from the first or the last eight in each block. This
 * stores such words in the order that the bytes had. */
OMA_INLINE void oma_store_half(uint16_t *out, int half, oma_words words) {
    for (int block = 0; block < OMA_STEP / 16; block++)
        memcpy(out + 16 * block + 8 * half, (const char *)&words + 16 * block, 16);
}

/* From OMA_STEP rows of cards to one vector for each place in a row. */
OMA_INLINE void oma_load_places(const uint8_t *cards, oma_bytes places[4 * OMA_QUADS]) {
#pragma GCC unroll 4
    for (int quad = 0; quad < OMA_QUADS; quad++, places += 4) {
        oma_raw parts[4];
#pragma GCC unroll 4
        for (int part = 0; part < 4; part++)
            parts[part] = oma_load_quad(cards + part * OMA_STEP / 4 * PET_CARDS, quad);
        oma_raw low01 = OMA_ZIP(lo, 32, parts[0], parts[1]);
        oma_raw low23 = OMA_ZIP(lo, 32, parts[2], parts[3]);
        oma_raw high01 = OMA_ZIP(hi, 32, parts[0], parts[1]);
        oma_raw high23 = OMA_ZIP(hi, 32, parts[2], parts[3]);
        places[0] = (oma_bytes)OMA_ZIP(lo, 64, low01, low23);
        places[1] = (oma_bytes)OMA_ZIP(hi, 64, low01, low23);
        places[2] = (oma_bytes)OMA_ZIP(lo, 64, high01, high23);
        places[3] = (oma_bytes)OMA_ZIP(hi, 64, high01, high23);
    }
}

#endif
#endif
