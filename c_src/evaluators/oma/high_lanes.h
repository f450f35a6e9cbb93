/* High hands in lanes: tally.h makes masks of the cards, and score.h values of the masks. */
#ifndef OMA_HIGH_LANES_H
#define OMA_HIGH_LANES_H

#include <string.h>

#include "score.h"

#define OMA_OTHER_BYTE(i) (i % 16 ^ 1)
OMA_INLINE oma_words oma_reverse_words(oma_words words) {
    return (oma_words)oma_look_up(oma_reverse((oma_bytes)words), OMA_TABLE(OMA_OTHER_BYTE));
}

OMA_INLINE struct oma_halves oma_unreversed(struct oma_halves halves) {
    return (struct oma_halves){oma_reverse_words(halves.major), oma_reverse_words(halves.minor)};
}

OMA_INLINE void oma_store(struct oma_halves reversed, oma_value *out) {
    struct oma_halves halves = oma_unreversed(reversed);
    oma_raw early = OMA_ZIP(lo, 16, halves.minor, halves.major);
    oma_raw late = OMA_ZIP(hi, 16, halves.minor, halves.major);
    memcpy(out, &early, sizeof early);
    memcpy(out + OMA_STEP / 4, &late, sizeof late);
}

OMA_INLINE void oma_evaluate_step(const uint8_t *cards, oma_value *out) {
    oma_bytes places[4 * OMA_QUADS];
    struct oma_tally halves[2];
    oma_load_places(cards, places);
    oma_tally_places(places, halves);
    oma_store(oma_score(halves[0]), out);
    oma_store(oma_score(halves[1]), out + OMA_STEP / 2);
}

#endif
