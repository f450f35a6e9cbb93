/* The low of a hand in every byte. It follows oma_best_low of low.h, and gives its values. */
#ifndef OMA_LOW_LANES_H
#define OMA_LOW_LANES_H

#include "lanes.h"

OMA_INLINE oma_bytes oma_drop_lowest(oma_bytes faces, int count) {
#pragma GCC unroll 4
    while (count--)
        faces &= faces - 1;
    return faces;
}

OMA_INLINE oma_bytes oma_low_values(const oma_bytes *places) {
    oma_bytes board = {0}, hole = {0};
#pragma GCC unroll 16
    for (int place = 0; place < PET_CARDS; place++)
        *(place < OMA_BOARD_CARDS ? &board : &hole) |= OMA_BY_FACE(OMA_LOW_BIT, places[place]);

    oma_bytes spare = oma_drop_lowest(board & ~hole, 3) | oma_drop_lowest(hole & ~board, 2);
    oma_bytes usable = (board | hole) ^ spare;
    oma_bytes from_fifth = oma_drop_lowest(usable, 4);
    oma_bytes five = usable ^ oma_drop_lowest(from_fifth, 1);
    return ~(five | (oma_bytes)(from_fifth == 0));
}

#endif
