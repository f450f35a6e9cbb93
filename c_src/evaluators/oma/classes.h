/* The classes of a batch of Omaha hands: OMA finds the best hand, and vec/classes.h numbers it. */
#ifndef OMA_CLASSES_H
#define OMA_CLASSES_H

#include <stddef.h>
#include <string.h>

#include "../vec/classes.h"
#include "high_lanes.h"
#include "low_lanes.h"

/* These two give the classes of a step's two halves. */
OMA_INLINE void oma_low_classes(const oma_bytes *places, oma_words halves[2]) {
    oma_bytes values = oma_low_values(places), none = {0};
    oma_bytes faces = ~values & (oma_bytes)(values != 0);
    halves[0] = vec_class_of_eight((oma_words)OMA_ZIP(lo, 8, faces, none));
    halves[1] = vec_class_of_eight((oma_words)OMA_ZIP(hi, 8, faces, none));
}

OMA_INLINE void oma_high_classes(const oma_bytes *places, oma_words halves[2]) {
    struct oma_tally tallies[2];
    oma_tally_places(places, tallies);
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
        struct oma_halves value = oma_unreversed(oma_score(tallies[half]));
        oma_words rank = (value.major >> 13) + vec_smaller(value.major, vec_all(1));
        halves[half] = vec_class_of_five(
            (struct vec_five){rank, value.major & (uint16_t)OMA_FACES, value.minor});
    }
}

OMA_INLINE void oma_classify_step(const uint8_t *cards, uint16_t *classes) {
    oma_bytes places[4 * OMA_QUADS];
    oma_words halves[2];
    oma_load_places(cards, places);
    if (OMA_IS_LOW)
        oma_low_classes(places, halves);
    else
        oma_high_classes(places, halves);
    halves[0] = oma_half_in_order(halves[0]);
    halves[1] = oma_half_in_order(halves[1]);
    memcpy(classes, &halves[0], sizeof *halves);
    memcpy(classes + OMA_STEP / 2, &halves[1], sizeof *halves);
}

/* A batch that is shorter than a step is padded, and otherwise the last step overlaps. */
OMA_INLINE void oma_classify(const uint8_t *cards, size_t count, uint16_t *classes) {
    uint8_t padded[OMA_STEP * PET_CARDS];
    uint16_t found[OMA_STEP], *out = classes;
    size_t rows = count;
    if (count < OMA_STEP) {
        memcpy(memset(padded, 0, sizeof padded), cards, count * PET_CARDS);
        cards = padded, out = found, rows = OMA_STEP;
    }
    for (size_t done = 0; done < rows; done += OMA_STEP) {
        size_t first = rows - done >= OMA_STEP ? done : rows - OMA_STEP;
        oma_classify_step(cards + PET_CARDS * first, out + first);
    }
    if (count < OMA_STEP)
        memcpy(classes, found, count * sizeof *classes);
}

#endif
