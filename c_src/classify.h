/* From rows of cards to their classes, in the variant that this is compiled for. Both
 * testbed.poker.evaluate and the exported library are made of this function.
 *
 * A row that is no hand gives meaningless classes, but no byte of it can lead outside an array. */
#ifndef CLASSIFY_H
#define CLASSIFY_H

#if PET_BOARD_IS_APART
#include "evaluators/oma/classes.h"
#else
#include "evaluators/vec/batch.h"
#endif

/* `size` is a constant: PET_CARDS, or where any five cards play, any from 5 up to that. */
VEC_INLINE void classify_rows(const uint8_t *cards, size_t count, int size, uint16_t *classes) {
#if PET_BOARD_IS_APART
    (void)size;
    oma_classify(cards, count, classes);
#else
    vec_evaluate((struct vec_batch){VEC_NUMBERS, cards, 0, VEC_TO_CLASSES, classes}, count, size);
#endif
}

#endif
