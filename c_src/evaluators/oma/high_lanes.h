/* High hands in lanes: tally.h makes masks of the cards, and score.h values of the masks. */
#ifndef OMA_HIGH_LANES_H
#define OMA_HIGH_LANES_H

#include <string.h>

#include "score.h"

#define OMA_OTHER_BYTE(i) (i % 16 ^ 1)
OMA_INLINE oma_bytes oma_reverse_words(oma_words words) {
    return oma_look_up(oma_reverse((oma_bytes)words), OMA_TABLE(OMA_OTHER_BYTE));
}

OMA_INLINE void oma_store(struct oma_halves halves, oma_value *out) {
    oma_bytes minor = oma_reverse_words(halves.minor), major = oma_reverse_words(halves.major);
    oma_raw early = OMA_ZIP(lo, 16, minor, major), late = OMA_ZIP(hi, 16, minor, major);
    memcpy(out, &early, sizeof early);
    memcpy(out + OMA_STEP / 4, &late, sizeof late);
}

OMA_INLINE void oma_evaluate_step(const uint8_t *cards, oma_value *out) {
    struct oma_tally halves[2];
    oma_tally_step(cards, halves);
    oma_store(oma_score(halves[0]), out);
    oma_store(oma_score(halves[1]), out + OMA_STEP / 2);
}

#endif
