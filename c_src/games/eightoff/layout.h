/* From the real table to the model of it that model.h describes. */
#pragma once
#include "table.h"

/* What makes a position look hard, to a best-first search. */
typedef struct {
    int card;     /* each buried card */
    int own_suit; /* and more if it covers a lower card of its suit, which it must leave first */
    int lower;    /* and for each rank by which it is above the lowest card beneath it */
    int cell;     /* each card in a cell */
    int away;     /* each card not yet home */
    int move;     /* each move made so far, roughly */
} Weights;

static inline Set lower_in_suit(int card) { return bit(card) - bit(card - rank_of(card)); }

static State lay_out(Layout *layout, const Weights *weights, const Table *table) {
    State state = {0, 0, 0};
    for (int throne = THRONE; throne < BITS; throne += 16) {
        layout->lifted[throne] = bit(throne);
        layout->beneath[throne] = layout->relief[throne] = 0;
    }
    for (int column = 0; column < PILES; column++) {
        Set top = 0, hanging = 0, below = 0;
        int lowest = KING;
        uint8_t cards[BITS];
        for (int row = 0, count = cards_of(table, column, cards); row < count; row++) {
            int card = cards[row], rank = rank_of(card);
            if (row == 0 && rank == KING) {
                state.buried |= top = bit(card + 1);
            }
            if (row == 0 ? rank == KING : cards[row - 1] == card + 1) {
                hanging |= bit(card); /* buried only if something else covers it */
            } else {
                layout->lifted[card] = bit(card) | hanging;
                layout->beneath[card] = top;
                layout->relief[card] = weights->card +
                                       weights->own_suit * !!(below & lower_in_suit(card)) +
                                       weights->lower * (rank > lowest ? rank - lowest : 0);
                state.buried |= layout->lifted[card];
                state.burden += layout->relief[card];
                top = bit(card);
                hanging = 0;
            }
            below |= bit(card);
            lowest = rank < lowest ? rank : lowest;
        }
        state.tops |= top;
    }
    go_home(layout, &state);
    return state;
}
