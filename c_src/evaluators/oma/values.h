/* The value of a high hand.
 *
 * From the top: three bits of code, a mask of the faces that make the rank, three spare bits, and a
 * mask of the faces that break ties. Masks with equally many bits compare as their faces do. A
 * straight has only its top card, as a tie-breaker. */
#ifndef OMA_VALUES_H
#define OMA_VALUES_H

#include "cards.h"

typedef uint32_t oma_value;

enum { OMA_FACES = 0x1FFF, OMA_CODE_SHIFT = 29, OMA_MAJOR_SHIFT = 16 };

/* A code is the rank less rPair. High card shares a pair's, and has no face that makes it. */
OMA_INLINE oma_value oma_pack(pet_rank rank, unsigned major, unsigned minor) {
    oma_value code = rank == rHighCard ? 0 : rank - rPair;
    if (rank == rStraight || rank == rStraightFlush)
        return code << OMA_CODE_SHIFT | major;
    return code << OMA_CODE_SHIFT | major << OMA_MAJOR_SHIFT | minor;
}

OMA_INLINE pet_rank oma_rank(oma_value value) {
    return value >> OMA_MAJOR_SHIFT ? (pet_rank)(rPair + (value >> OMA_CODE_SHIFT)) : rHighCard;
}

#endif
