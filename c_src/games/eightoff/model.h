/* Eight Off with its safe moves taken for granted. Read `liftable` and `lift` first.
 *
 * Two kinds of move never spoil a position:
 *   - to a foundation, because the one card that could go on this card is already home;
 *   - from a cell onto the card's parent, because it can go back whenever the parent is wanted,
 *     to a cell that it would otherwise have held all along.
 * Once they are made, the cards that have never moved ("buried") decide where all the others are.
 * A card below its suit's lowest buried one is home. Any other is "loose": it hangs from the top of
 * a column if an unbroken run of loose cards leads up to that, and otherwise it is in a cell.
 *
 * So a position is one bit set, and the only real move is to lift the top buried card of a column.
 * An empty column that a king has taken is the same thing, if we pretend that it holds a card one
 * higher than the king: a "throne". Lifting a throne sends the king and his run to the cells. */
#pragma once
#include <stdint.h>

/* Bit 16 * suit + rank, with the ace 0, the king 12 and the throne 13. */
typedef uint64_t Set;
enum { PILES = 8, KING = 12, THRONE = 13, BITS = 64 };

#define EACH_SUIT(bits) ((Set)(bits) * 0x0001000100010001ull)
#define CARDS EACH_SUIT((1 << THRONE) - 1)
#define KINGS EACH_SUIT(1 << KING)
#define THRONES EACH_SUIT(1 << THRONE)

static inline Set bit(int card) { return (Set)1 << card; }
static inline int first_of(Set set) { return __builtin_ctzll(set); }
static inline int size_of(Set set) { return __builtin_popcountll(set); }
static inline int rank_of(int card) { return card & 15; }

/* What stays the same throughout one search, by card. */
typedef struct {
    Set lifted[BITS];  /* the card, and those that it uncovers which already lie on their parents */
    Set beneath[BITS]; /* the column's next top, or nothing */
    int relief[BITS];  /* how much lifting it is worth */
} Layout;

typedef struct {
    Set buried, tops; /* the tops are buried too, and follow from the buried */
    int burden;       /* the reliefs still to come */
} State;

/* The bit above each throne keeps the subtraction within a suit. */
static inline Set lowest_buried(Set buried) {
    Set fenced = buried | THRONES << 1;
    return fenced & ~(fenced - EACH_SUIT(1));
}

static inline Set home_of(Set buried) { return (lowest_buried(buried) - EACH_SUIT(1)) & CARDS; }
static inline Set loose_of(Set buried) { return CARDS & ~buried & ~home_of(buried); }

/* The tops and all that hangs from them, filled downwards in steps of 1, 2, 4 and 8 ranks. */
static inline Set showing_of(Set tops, Set loose) {
    for (int step = 1; step <= 8; step *= 2) {
        tops |= loose & tops >> step;
        loose &= loose >> step;
    }
    return tops;
}

/* What moves depend on, worked out once for a state. */
typedef struct {
    Set loose, showing, in_cells;
    int free_cells, empty_columns;
} View;

static inline View view_with(const State *state, Set showing) {
    Set loose = loose_of(state->buried), in_cells = loose & ~showing;
    return (View){loose, showing, in_cells, PILES - size_of(in_cells),
                  PILES - size_of(state->tops)};
}

static inline View view_of(const State *state) {
    return view_with(state, showing_of(state->tops, loose_of(state->buried)));
}

/* How many cards hang from a top. */
static inline int run_of(const View *view, int top) {
    return __builtin_clzll(~(view->loose << 1 << (63 - top)));
}

static inline int takes_a_column(const View *view, int top) {
    return (rank_of(top) == KING) & (view->empty_columns > 0);
}

/* A top's run must go to the cells first, and so must the top unless it has a better place. A king
 * always takes an empty column: lifting his throne later has the effect of the other choice. A
 * throne is lifted only if another king could want its column. All tops are decided at once. */
static inline Set liftable(const View *view, Set tops) {
    Set need_no_cell = view->showing >> 1 | (view->empty_columns ? KINGS : THRONES);
    Set candidates = view->empty_columns ? tops & CARDS : tops;
    Set filling = ~(Set)0, overflowing = view->loose << 1;
    for (int cells = 0; cells < view->free_cells; cells++) {
        filling = overflowing;
        overflowing &= overflowing << 1;
    }
    return candidates & ~overflowing & (need_no_cell | ~filling);
}

static inline void unbury(const Layout *layout, State *state, int top) {
    state->buried ^= layout->lifted[top];
    state->tops ^= bit(top) | layout->beneath[top];
    state->burden -= layout->relief[top];
}

static inline void go_home(const Layout *layout, State *state) {
    for (Set ready; (ready = lowest_buried(state->buried) & state->tops);)
        unbury(layout, state, first_of(ready));
}

static inline State enthrone(State state, int king) {
    state.buried |= bit(king + 1);
    state.tops |= bit(king + 1);
    return state;
}

static inline State lift(const Layout *layout, State state, const View *view, int top) {
    unbury(layout, &state, top);
    Set throne = (Set)takes_a_column(view, top) << (top + 1);
    state.buried |= throne;
    state.tops |= throne;
    go_home(layout, &state);
    return state;
}
