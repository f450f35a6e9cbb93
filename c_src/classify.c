/* The C of testbed.poker.evaluate, for one variant: validate rows of cards, and classify them.
 * Work goes block by block, so that each stage reads from cache.
 *
 * Besides the variant's own macros, it needs PET_LOWEST_FACE, and PET_FEWEST_CARDS, the shortest
 * row that it is to take. */
#include "classify.h"

#define EXPORT __attribute__((visibility("default")))

enum { WIDTH = 2 * VEC_LANES, BLOCK = 512, SPARE_BYTES = 16 };
typedef uint8_t bytes __attribute__((vector_size(WIDTH)));

/* Copies the numbers to bytes, and says whether they fit. Read as unsigned, a negative number is
 * too large. */
#define NARROW(type)                                                                               \
    static int narrow_##type(const void *numbers, size_t count, uint8_t *cards) {                  \
        type bits = 0;                                                                             \
        for (size_t i = 0; i < count; i++) {                                                       \
            bits |= ((const type *)numbers)[i];                                                    \
            cards[i] = ((const type *)numbers)[i];                                                 \
        }                                                                                          \
        return bits < 64;                                                                          \
    }
NARROW(uint8_t)
NARROW(uint16_t)
NARROW(uint32_t)
NARROW(uint64_t)

VEC_INLINE bytes bytes_at(const uint8_t *address) {
    bytes found;
    memcpy(&found, address, sizeof found);
    return found;
}

/* Not 0 for a number that is no card of the deck. */
VEC_INLINE bytes outside_deck(bytes cards) {
    if (!PET_LOWEST_FACE)
        return ((cards + 12) | cards) & 0xC0;
    bytes faces = cards - (26 & (bytes)(cards > 25));
    faces -= 13 & (bytes)(faces > 12);
    return (bytes)(faces - PET_LOWEST_FACE > 12 - PET_LOWEST_FACE);
}

/* Whether a whole block has only hands. It is compared with itself at each gap, and is read
 * SPARE_BYTES past its end. Vectors that lie `size` apart have their rows in the same lanes, so
 * only their joint result has to be cleared of the pairs that span two rows. */
VEC_INLINE int has_only_hands(const uint8_t *cards, size_t rows, int size) {
    bytes bad = {0};
    uint8_t in_row[WIDTH + SPARE_BYTES];
#pragma GCC unroll 80
    for (int i = 0; i < WIDTH + SPARE_BYTES; i++)
        in_row[i] = i % size;
    for (int start = 0; start < size * WIDTH; start += WIDTH) {
        bytes equal[PET_CARDS] = {0};
        for (size_t at = start; at < rows * size; at += size * WIDTH) {
            bytes here = bytes_at(cards + at);
            bad |= outside_deck(here);
#pragma GCC unroll 16
            for (int gap = 1; gap < size; gap++)
                equal[gap] |= (bytes)(here == bytes_at(cards + at + gap));
        }
        const bytes places = bytes_at(in_row + start % size);
#pragma GCC unroll 16
        for (int gap = 1; gap < size; gap++)
            bad |= equal[gap] & (bytes)(places < (uint8_t)(size - gap));
    }
    return !memcmp(&bad, &(bytes){0}, sizeof bad);
}

#if PET_BOARD_IS_APART
static void classify_full_boards(const uint8_t *cards, size_t rows, uint16_t *classes) {
    classify_rows(cards, rows, PET_CARDS, classes);
}

/* The kernel takes a board of five, so a shorter one is filled up. */
VEC_INLINE void classify_hands(const uint8_t *cards, size_t rows, int size, uint16_t *classes) {
    uint8_t full[BLOCK * PET_CARDS + SPARE_BYTES];
    for (size_t row = 0; row < rows && size < PET_CARDS; row++) {
        memset(full + row * PET_CARDS, OMA_NO_CARD, 2);
        memcpy(full + (row + 1) * PET_CARDS - size, cards + row * size, SPARE_BYTES);
    }
    classify_full_boards(size < PET_CARDS ? full : cards, rows, classes);
}
#else
#define classify_hands classify_rows
#endif

VEC_INLINE size_t classify_size(const char *numbers, int width, size_t rows, int size,
                                uint16_t *classes) {
    uint8_t copy[BLOCK * PET_CARDS + SPARE_BYTES] __attribute__((aligned(64)));
    for (size_t first = 0; first < rows; first += BLOCK) {
        const void *block = numbers + first * size * width;
        size_t count = rows - first < BLOCK ? rows - first : BLOCK, checked = count;
        if (width > 1 || (rows - first - count) * size < SPARE_BYTES) {
            if (!(width == 1   ? narrow_uint8_t
                  : width == 2 ? narrow_uint16_t
                  : width == 4 ? narrow_uint32_t
                               : narrow_uint64_t)(block, count * size, copy))
                return first;
            for (; checked % WIDTH; checked++) /* fill the last vectors with the first hand */
                memcpy(copy + checked * size, copy, size);
            memset(copy + checked * size, 0, SPARE_BYTES);
            block = copy;
        }
        if (!has_only_hands(block, checked, size))
            return first;
        classify_hands(block, count, size, classes + first);
    }
    return rows;
}

/* `numbers` is `rows` rows of `size` integers, each `width` bytes wide. Returns `rows`, or the
 * start of the first block with a bad row in it. */
EXPORT size_t classify(const void *numbers, int width, size_t rows, int size, uint16_t *classes) {
    if (PET_FEWEST_CARDS <= PET_CARDS - 2 && size == PET_CARDS - 2)
        return classify_size(numbers, width, rows, PET_CARDS - 2, classes);
    if (PET_FEWEST_CARDS <= PET_CARDS - 1 && size == PET_CARDS - 1)
        return classify_size(numbers, width, rows, PET_CARDS - 1, classes);
    return classify_size(numbers, width, rows, PET_CARDS, classes);
}

#include "classify_one.h"
