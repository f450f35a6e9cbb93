/* Reading a position from Python's tuples, and making the tuple of moves.
 *
 * In Python these two take a third as long as a typical search. The functions of Python's stable
 * ABI are handed in, so that this compiles where Python's headers are missing. */
#pragma once
#include "table.h"

enum { BOARD_BYTES = 52 + PLACES };

/* As native.py lists them. */
typedef struct {
    intptr_t (*size)(void *);
    void *(*item)(void *, intptr_t); /* the caller must `release` it */
    long (*as_number)(void *);
    void *(*new_tuple)(intptr_t);
    int (*set_item)(void *, intptr_t, void *); /* takes over what the caller holds */
    void (*hold)(void *), (*release)(void *);
    void *none, *moves[PLACES * PLACES]; /* by their codes */
} Python;

/* Writes the board that `set_up` reads. Returns 0 unless the cards are different ones of 0..51. */
static int read_board(const Python *python, void *columns, void *cells, uint8_t *board) {
    Set unseen = bit(52) - 1;
    int is_valid = python->size(columns) == PILES && python->size(cells) == PILES;
    for (int place = 0; place < PLACES && is_valid; place++) {
        void *column = place < PILES ? python->item(columns, place) : NULL;
        intptr_t height = column ? python->size(column) : 1;
        is_valid = height >= 0 && (column || place >= PILES);
        for (intptr_t row = 0; row < height && is_valid; row++) {
            void *item = column ? python->item(column, row) : python->item(cells, place % PILES);
            if (item != python->none) {
                unsigned long card = python->as_number(item);
                if ((is_valid = card < 52 && unseen >> card & 1))
                    unseen ^= bit(*board++ = card);
            }
            python->release(item);
        }
        python->release(column);
        *board++ = END_OF_PILE;
    }
    return is_valid;
}

static void *tuple_of(const Python *python, const Moves *moves) {
    void *tuple = python->new_tuple(moves->count);
    for (int i = 0; tuple && i < moves->count; i++) {
        python->hold(python->moves[moves->codes[i]]);
        python->set_item(tuple, i, python->moves[moves->codes[i]]);
    }
    return tuple;
}
