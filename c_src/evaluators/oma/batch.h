/* OMA's loop over a batch of rows. Include high.h or low.h first. */
#ifndef OMA_BATCH_H
#define OMA_BATCH_H

#include <stddef.h>
#include <string.h>

#include "lanes.h"

#if defined(OMA_STEP) && defined(OMA_LOW_H)
#include "low_lanes.h"

OMA_INLINE void oma_evaluate_step(const uint8_t *cards, oma_value *out) {
    oma_bytes places[4 * OMA_QUADS];
    oma_load_places(cards, places);
    oma_bytes values = oma_in_order(oma_low_values(places));
    memcpy(out, &values, sizeof values);
}
#elif defined(OMA_STEP)
#include "high_lanes.h"
#endif

OMA_INLINE oma_value oma_evaluate_row(const uint8_t *cards) {
    oma_slot hand[OMA_SLOTS] = {0};
#pragma GCC unroll 16
    for (int place = 0; place < PET_CARDS; place++)
        oma_add(hand, oma_deck[cards[place]]);
    return oma_evaluate(hand);
}

/* The tables take a batch that is shorter than a step, and everything on a CPU without lanes. */
static inline void oma_evaluate_rows(const uint8_t *cards, size_t count, oma_value *out) {
    size_t done = 0;
#ifdef OMA_STEP
    for (; count >= OMA_STEP && done < count; done += OMA_STEP) {
        size_t first = count - done >= OMA_STEP ? done : count - OMA_STEP; /* the last overlaps */
        oma_evaluate_step(cards + PET_CARDS * first, out + first);
    }
#endif
    for (; done < count; done++)
        out[done] = oma_evaluate_row(cards + PET_CARDS * done);
}

#endif
