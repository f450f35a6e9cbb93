/* OMA with 16 hands a step, for any CPU: the compiler picks the instructions. Included by
 * lanes.h. avx512.h says what each part does. */
#include <string.h>

#define OMA_TABLE(f) ((oma_bytes){OMA_16(f, 0)})
#define OMA_FACE_TABLE(f) ((oma_bytes){OMA_13(f)})

/* The bytes at 16 constant places in a and b together. */
#ifdef __clang__
#define OMA_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define OMA_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (oma_bytes){__VA_ARGS__})
#endif

/* Where byte i of a zip of elements of `size` bytes comes from, if the half starts at `start`. */
#define OMA_ZIP_1(start, size, i)                                                                  \
    (start + (i) / (size) % 2 * 16 + (i) / (size) / 2 * (size) + (i) % (size))
#define OMA_ZIP_4(start, size, i)                                                                  \
    OMA_ZIP_1(start, size, i), OMA_ZIP_1(start, size, i + 1), OMA_ZIP_1(start, size, i + 2),       \
        OMA_ZIP_1(start, size, i + 3)
#define OMA_ZIP_16(start, size)                                                                    \
    OMA_ZIP_4(start, size, 0), OMA_ZIP_4(start, size, 4), OMA_ZIP_4(start, size, 8),               \
        OMA_ZIP_4(start, size, 12)
#define OMA_START_lo 0
#define OMA_START_hi 8
#define OMA_ZIP(half, bits, a, b)                                                                  \
    ((oma_raw)OMA_SHUFFLE((oma_bytes)(a), (oma_bytes)(b), OMA_ZIP_16(OMA_START_##half, bits / 8)))

/* Row `row` of four. The last is loaded early, so as to end where it does. */
#define OMA_FROM_ROW_START(i) (i + 16 - PET_CARDS)
OMA_INLINE oma_raw oma_load_rows(const uint8_t *rows, int row) {
    oma_bytes bytes;
    memcpy(&bytes, row < 3 ? rows + row * PET_CARDS : rows + 4 * PET_CARDS - 16, sizeof bytes);
    return (oma_raw)(row < 3 ? bytes
                             : OMA_SHUFFLE(bytes, (oma_bytes){0}, OMA_16(OMA_FROM_ROW_START, 0)));
}

OMA_INLINE oma_bytes oma_look_up(oma_bytes table, oma_bytes indices) {
#ifdef __clang__
    oma_bytes found;
    for (int lane = 0; lane < OMA_STEP; lane++)
        found[lane] = table[indices[lane] % 16];
    return found;
#else
    return __builtin_shuffle(table, indices);
#endif
}

OMA_INLINE oma_bytes oma_smaller(oma_bytes a, oma_bytes b) {
    return a ^ ((a ^ b) & (oma_bytes)(b < a));
}

OMA_INLINE oma_words oma_and_not(oma_words a, oma_words b) { return a & ~b; }
OMA_INLINE oma_words oma_blend(oma_words all_ones, oma_words yes, oma_words no) {
    return (yes & all_ones) | (no & ~all_ones);
}
OMA_INLINE oma_bytes oma_in_order(oma_bytes bytes) { return bytes; }
OMA_INLINE oma_words oma_half_in_order(oma_words words) { return words; }

#include "narrow.h"
