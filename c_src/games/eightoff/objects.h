/* Reading a position and its limits from Python's objects, and making those of the outcome.
 *
 * In Python this would take a third as long as a typical search. The functions of Python's stable
 * ABI are handed in, so that this compiles where Python's headers are missing. */
#pragma once
#include "../eightoff.h"
#include "table.h"

enum { BOARD_BYTES = 52 + PLACES };

/* As native.py lists them. */
static struct {
    void *(*as_tuple)(void *); /* the caller must `release` it */
    intptr_t (*size)(void *);
    void *(*item)(void *, intptr_t);
    long (*as_number)(void *);
    double (*as_double)(void *);
    void *(*new_number)(long), *(*new_tuple)(intptr_t);
    int (*set_item)(void *, intptr_t, void *); /* takes over what the caller holds */
    void *(*pack)(intptr_t, ...), *(*error)(void);
    void (*hold)(void *), (*release)(void *), (*alive)(void);
    void *none, *verdicts[EIGHTOFF_GAVE_UP + 1], *moves[PLACES * PLACES]; /* by their codes */
} python;

typedef struct {
    uint8_t *next;
    Set unseen;
    int is_valid;
} BoardReader;

/* None, which is an empty cell, adds nothing. */
static inline void read_card(BoardReader *reader, void *item) {
    if (item == python.none)
        return;
    unsigned long card = python.as_number(item);
    if ((reader->is_valid = card < 52 && reader->unseen >> card & 1))
        reader->unseen ^= bit(*reader->next++ = card);
}

static inline void read_column(BoardReader *reader, void *given) {
    void *column = python.as_tuple(given);
    reader->is_valid = column != NULL;
    for (intptr_t row = 0, rows = column ? python.size(column) : 0; row < rows && reader->is_valid;)
        read_card(reader, python.item(column, row++));
    python.release(column);
}

/* Writes the board that `set_up` reads. Returns 0 unless the cards are different ones of 0..51. */
static int read_board(void *given_columns, void *given_cells, uint8_t *board) {
    void *columns = python.as_tuple(given_columns);
    void *cells = columns ? python.as_tuple(given_cells) : NULL;
    BoardReader reader = {board, bit(52) - 1,
                          cells && python.size(columns) == PILES && python.size(cells) == PILES};
    for (int place = 0; place < PLACES && reader.is_valid; place++) {
        if (place < PILES)
            read_column(&reader, python.item(columns, place));
        else
            read_card(&reader, python.item(cells, place - PILES));
        *reader.next++ = END_OF_PILE;
    }
    python.release(columns);
    python.release(cells);
    return reader.is_valid;
}

/* `fields` are those of a Limits, in their order. */
static eightoff_limits read_limits(void *const *fields) {
    return (eightoff_limits){
        .positions = fields[0] == python.none ? UINT32_MAX : (uint32_t)python.as_number(fields[0]),
        .seconds = fields[1] == python.none ? __builtin_inf() : python.as_double(fields[1]),
        .bytes = (uint64_t)python.as_number(fields[2]) << 20,
        .shorten = python.as_number(fields[3]),
        .alive = python.alive,
    };
}

static inline void *held(void *object) {
    python.hold(object);
    return object;
}

/* The fields of an Outcome, as a tuple. A negative `lower_bound` is None. */
static void *outcome_of(int verdict, const Moves *moves, int lower_bound) {
    void *names = python.new_tuple(moves->count);
    for (int i = 0; names && i < moves->count; i++)
        python.set_item(names, i, held(python.moves[moves->codes[i]]));
    void *bound = lower_bound < 0 ? held(python.none) : python.new_number(lower_bound);
    void *outcome = names && bound ? python.pack(3, python.verdicts[verdict], names, bound) : NULL;
    python.release(names);
    python.release(bound);
    return outcome;
}
