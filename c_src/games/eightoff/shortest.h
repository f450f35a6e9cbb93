/* The shortest win, by iterative deepening A* (IDA*) with a cache of what each position needs.
 *
 * Every card goes home once, so only the other moves, the "detours", are counted. model.h puts
 * every card that it can onto its parent, which is safe for winning but may waste moves. So here a
 * position also says which loose cards are in the cells. The others hang from their parents.
 *
 * Each rule below leaves at least one shortest win:
 *   1. A card goes home as soon as it can. Nothing is left that could go on it, so any win is still
 *      legal, and no longer, with that card's later moves struck out.
 *   2. No card moves between cells, and no king between empty columns. That only renames places.
 *   3. A card leaves a cell for a column only when the next move off a column needs it to: to free
 *      a cell when none is free, or to build the run on which that move puts its card. Any other
 *      such move can be put off until after that one, at no cost.
 *
 * So a step is one move off a column, after the moves from the cells that it needs. A card that
 * fits on its parent is also tried in a cell, as it may have to move again to uncover that parent.
 */
#pragma once
#include "bound.h"
#include "clock.h"
#include "layout.h"

/* Far more than any win has been seen to need. It bounds the path, as each step makes a detour. */
enum { MOST_DETOURS = 200 };
/* Each exposed card may go onto a column, or to a cell that any of the cards there has left. */
enum { MOST_STEPS = PILES * (1 + PILES) };

typedef struct {
    State state;
    Set in_cells;
} Position;

typedef struct {
    Set from_cells;    /* these go onto columns first, the highest first */
    int card, to_cell; /* then this leaves its column, for a cell or else for another column */
} Step;

typedef struct {
    Layout layout;
    Bound bound;
    Cache needed; /* the detours that a position has been shown to need at least */
    const eightoff_limits *limits;
    double deadline;
    uint64_t visited, most_visited;
    int is_stopped;
    Step path[MOST_DETOURS]; /* the win, from its last step to its first */
    int steps;
} Proof;

static inline int empty_columns_of(const Position *position) {
    return PILES - size_of(position->state.tops);
}

static inline Position after(const Layout *layout, Position position, Step step) {
    State *state = &position.state;
    Set card = bit(step.card);
    position.in_cells ^= step.from_cells;
    if (step.from_cells & KINGS)
        *state = enthrone(*state, first_of(step.from_cells & KINGS));
    if (state->tops & card)
        unbury(layout, state, step.card);
    else if (card & KINGS)
        unbury(layout, state, step.card + 1); /* the king leaves his throne */
    if (step.to_cell)
        position.in_cells |= card;
    else if (card & KINGS)
        *state = enthrone(*state, step.card);
    go_home(layout, state);
    position.in_cells &= ~home_of(state->buried);
    return position;
}

/* Returns how many it wrote. */
static inline int list_steps(const Position *position, Step *steps) {
    int count = 0;
    Set in_cells = position->in_cells;
    Set hanging = loose_of(position->state.buried) & ~in_cells;
    Set showing = position->state.tops | hanging;
    Set exposed = showing & ~(hanging << 1);
    /* The cards that a column would take now. */
    Set fitting = exposed >> 1 & CARDS;
    if (empty_columns_of(position))
        fitting |= KINGS;

    for (Set cards = exposed & position->state.tops; cards; cards &= cards - 1) {
        int card = first_of(cards), highest = card;
        while (in_cells & bit(highest + 1))
            highest++;
        Set run = 2 * (bit(highest) - bit(card)); /* the cards above `card`, up to `highest` */
        if (fitting & bit(highest))
            steps[count++] = (Step){run, card, 0};
    }
    for (Set cards = exposed; cards; cards &= cards - 1) {
        int card = first_of(cards);
        if (size_of(in_cells) < PILES) {
            steps[count++] = (Step){0, card, 1};
            continue;
        }
        for (Set leaving = in_cells & fitting & ~(bit(card) >> 1); leaving; leaving &= leaving - 1)
            steps[count++] = (Step){bit(first_of(leaving)), card, 1};
    }
    return count;
}

static inline int known_to_need(Proof *proof, const Position *position) {
    const int known = recall(&proof->needed, position->state.buried, position->in_cells);
    return known > 0 ? known : fewest_detours(&proof->bound, position->state, position->in_cells);
}

/* Returns at most `budget` if it has found a win with so many detours. Otherwise it returns more,
 * and no win has fewer than that. Such a result is kept, so a later iteration passes over the
 * positions that still cannot win, and never enters a dead end again. */
static int search_within(Proof *proof, const Position *position, int budget) {
    if (!position->state.buried)
        return 0;
    if (++proof->visited > proof->most_visited ||
        (proof->visited % BETWEEN_CLOCKS == 0 && is_late(proof->limits, proof->deadline)))
        proof->is_stopped = 1;

    Step steps[MOST_STEPS];
    Position next[MOST_STEPS];
    const int count = list_steps(position, steps);
    for (int i = 0; i < count; i++) { /* so that the cache misses overlap */
        next[i] = after(&proof->layout, *position, steps[i]);
        foresee(&proof->needed, next[i].state.buried, next[i].in_cells);
        foresee(&proof->bound.lifts, next[i].state.buried & CARDS, 0);
    }
    int least = MOST_DETOURS;
    for (int i = 0; i < count && !proof->is_stopped; i++) {
        const int cost = 1 + size_of(steps[i].from_cells);
        int total = cost + known_to_need(proof, &next[i]);
        if (total <= budget)
            total = cost + search_within(proof, &next[i], budget - cost);
        if (total <= budget) {
            proof->path[proof->steps++] = steps[i];
            return total;
        }
        least = total < least ? total : least;
    }
    if (proof->is_stopped)
        return budget + 1; /* which is not proved, and so is never used */
    remember(&proof->needed, position->state.buried, position->in_cells, least);
    return least;
}

static void put_on_a_column(Table *table, int card) {
    move(table, card, rank_of(card) == KING ? first_empty(table, 0) : table->place_of[card + 1]);
}

static void play_steps(Table *table, const Proof *proof) {
    for (int index = proof->steps - 1; index >= 0; index--) {
        Step step = proof->path[index];
        for (int card = BITS - 1; card >= 0; card--)
            if (step.from_cells & bit(card))
                put_on_a_column(table, card);
        if (step.to_cell)
            move(table, step.card, first_empty(table, PILES));
        else
            put_on_a_column(table, step.card);
        play_home(table);
    }
}

static void note_columns(Bound *bound, const Table *table) {
    for (int column = 0; column < PILES; column++) {
        uint8_t cards[BITS];
        for (int row = 0, count = cards_of(table, column, cards); row < count; row++) {
            int card = cards[row];
            if (bound->columns[column] & lower_in_suit(card))
                bound->blockers |= bit(card);
            bound->columns[column] |= bit(card);
            bound->column_of[card] = column;
        }
    }
}

/* `moves` holds a win, and is replaced if a shorter one is found. Returns a lower bound on moves.
 */
static int prove_shortest(const uint8_t *board, const eightoff_limits *limits, uint64_t positions,
                          double deadline, Moves *moves) {
    Proof proof = {.limits = limits,
                   .deadline = deadline,
                   .most_visited = positions,
                   .bound.layout = &proof.layout};
    Moves shorter;
    Table table;
    set_up(&table, board, &shorter);
    int cards = 52 - size_of((table.wanted - EACH_SUIT(1)) & CARDS);
    int known = moves->count - cards, detours = 0;
    play_home(&table);
    note_columns(&proof.bound, &table);
    Position start = {lay_out(&proof.layout, &(Weights){0}, &table), table.in_cells};

    /* The bound has far fewer positions to remember than the search has. */
    if (open_cache(&proof.bound.lifts, limits->bytes / 4) &&
        open_cache(&proof.needed, limits->bytes / 4 * 3)) {
        detours = fewest_detours(&proof.bound, start.state, start.in_cells);
        while (detours < known && detours < MOST_DETOURS) {
            const int found = search_within(&proof, &start, detours);
            if (found <= detours) {
                play_steps(&table, &proof);
                *moves = shorter;
            }
            if (found <= detours || proof.is_stopped)
                break;
            detours = found;
        }
    }
    free(proof.bound.lifts.entries);
    free(proof.needed.entries);
    return cards + detours;
}
