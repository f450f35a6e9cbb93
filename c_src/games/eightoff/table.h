/* The real table, on which a path through the model is played out as single-card moves.
 *
 * The model puts every card that it can onto its parent. Here that is left until a cell is needed,
 * since most such cards go home first. */
#pragma once
#include <string.h>

#include "model.h"

/* Columns are places 0..7 and cells 8..15. */
enum { PLACES = 2 * PILES, HOME = PLACES, NOWHERE = -1, END_OF_PILE = 255 };
/* A bit that no card has. It may be in `exposed`, so that a move needs no branch. */
enum { NO_CARD = BITS - 1 };

enum { MOST_MOVES = 5000 };

/* A move is 16 * source + destination. One to a foundation has its source as its destination. */
typedef struct {
    int count;
    uint8_t codes[MOST_MOVES];
} Moves;

typedef struct {
    uint8_t top[PLACES], place_of[BITS], under[BITS]; /* NO_CARD where there is none */
    Set exposed, in_cells;
    Set wanted;     /* each suit's next card for its foundation */
    unsigned empty; /* by place */
    Moves *moves;
} Table;

static inline void put(Table *table, int card, int place) {
    table->exposed &= ~bit(table->top[place]);
    table->under[card] = table->top[place];
    table->top[place] = card;
    table->place_of[card] = place;
    table->exposed |= bit(card);
    table->in_cells |= (Set)(place >= PILES) << card;
    table->empty &= ~(1u << place);
}

/* `board` has each place's cards, 0..51 with the exposed one last, and then END_OF_PILE. */
static void set_up(Table *table, const uint8_t *board, Moves *moves) {
    Set present = 0;
    table->moves = moves;
    moves->count = 0;
    memset(table->top, NO_CARD, sizeof table->top);
    table->exposed = table->in_cells = 0;
    table->empty = (1 << PLACES) - 1;
    for (int place = 0; place < PLACES; place++, board++) {
        for (; *board != END_OF_PILE; board++) {
            int card = *board / 13 * 16 + (*board % 13 + 1) % 13; /* the testbed's ace is high */
            put(table, card, place);
            present |= bit(card);
        }
    }
    table->wanted = lowest_buried(present);
}

/* Writes a column's cards with the exposed one last, and returns how many there are. */
static inline int cards_of(const Table *table, int column, uint8_t *cards) {
    int count = 0;
    for (int card = table->top[column]; card != NO_CARD; card = table->under[card])
        count++;
    for (int row = count, card = table->top[column]; row; card = table->under[card])
        cards[--row] = card;
    return count;
}

static inline void move(Table *table, int card, int to) {
    int from = table->place_of[card], under = table->under[card];
    table->top[from] = under;
    table->exposed = (table->exposed ^ bit(card)) | bit(under);
    table->in_cells &= ~bit(card);
    table->empty |= (unsigned)(under == NO_CARD) << from;
    if (to == HOME)
        table->wanted += bit(card);
    else
        put(table, card, to);
    table->moves->codes[table->moves->count++] = PLACES * from + (to == HOME ? from : to);
}

static void play_home(Table *table) {
    for (Set ready; (ready = table->wanted & table->exposed);)
        move(table, first_of(ready), HOME);
}

static inline int first_empty(const Table *table, int from) {
    unsigned places = table->empty & ((1 << PILES) - 1) << from;
    return places ? __builtin_ctz(places) : NOWHERE;
}

/* Frees a cell by putting its card on its parent, anywhere but on `spared`. The highest card is
 * chosen, as the least likely to go home soon. The model has shown that there is one. */
static void free_a_cell(Table *table, int spared) {
    Set heads = table->exposed & ~table->in_cells & ~bit(spared);
    int best = first_of(table->in_cells & heads >> 1);
    for (Set rest = table->in_cells & heads >> 1; rest; rest &= rest - 1)
        if (rank_of(first_of(rest)) > rank_of(best))
            best = first_of(rest);
    move(table, best, table->place_of[best + 1]);
}

/* Takes an exposed card off its column: onto its parent elsewhere, or else into a cell. */
static void set_aside(Table *table, int card) {
    while (!(table->exposed & ~table->in_cells & bit(card + 1))) {
        if (first_empty(table, PILES) != NOWHERE) {
            move(table, card, first_empty(table, PILES));
            return;
        }
        free_a_cell(table, card);
    }
    move(table, card, table->place_of[card + 1]);
}

static void uncover(Table *table, int card) {
    while (!(table->exposed & bit(card)))
        set_aside(table, table->top[table->place_of[card]]);
}

/* A step of the model: lifting `card`, or else giving a column to that king from a cell. */
static void play_step(Table *table, int card, int to_empty_column) {
    card -= rank_of(card) == THRONE;
    uncover(table, card);
    if (to_empty_column)
        move(table, card, first_empty(table, 0));
    else
        set_aside(table, card);
    play_home(table);
}
