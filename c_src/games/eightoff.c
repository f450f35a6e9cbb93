/* A complete best-first search of Eight Off. eightoff/model.h explains what it searches.
 *
 * The weights below only order the search. Every position that can be reached is visited before
 * the verdict is "unsolvable", whatever they are. */
#include "eightoff.h"

#include "eightoff/clock.h"
#include "eightoff/frontier.h"
#include "eightoff/layout.h"
#include "eightoff/objects.h"
#include "eightoff/shortest.h"

/* Found by a random walk that minimised the positions visited, on random deals. */
static const Weights QUICKEST = {
    .card = 10, .own_suit = 17, .lower = 3, .cell = 4, .away = 6, .move = 5};

enum { MOST_STEPS_FROM_A_STATE = PILES + 4, POSITIONS_TO_SHORTEN = 20000 };

typedef struct {
    Weights weights;
    Layout layout;
    Frontier frontier;
    uint32_t best; /* the node with the most cards home */
    int best_score;
} Search;

/* Adds the position to the frontier, unless it is known. The other arguments are a Node's. */
static inline void meet(Search *search, State state, uint32_t parent, int spent, int card,
                        int to_empty_column) {
    Frontier *frontier = &search->frontier;
    uint32_t *slot = slot_for(frontier, state.buried);
    if (*slot)
        return;
    *slot = frontier->count + 1;
    Node *node = next_node(frontier);
    node->state = state;
    node->parent = parent;
    node->spent = spent;
    node->card = card;
    node->to_empty_column = to_empty_column;
    View view = view_of(&state);
    node->showing = view.showing;
    const Weights *weights = &search->weights;
    int score = size_of(home_of(state.buried));
    push_next_node(frontier, state.burden + weights->cell * size_of(view.in_cells) +
                                 weights->away * (52 - score) + weights->move * spent);
    if (score > search->best_score) {
        search->best_score = score;
        search->best = frontier->count;
    }
}

static inline void expand(Search *search, uint32_t parent) {
    Node from = search->frontier.nodes[parent];
    View view = view_with(&from.state, from.showing);
    for (Set tops = liftable(&view, from.state.tops); tops; tops &= tops - 1) {
        int top = first_of(tops);
        meet(search, lift(&search->layout, from.state, &view, top), parent,
             from.spent + 1 + run_of(&view, top), top, takes_a_column(&view, top));
    }
    for (Set kings = view.empty_columns ? view.in_cells & KINGS : 0; kings; kings &= kings - 1)
        meet(search, enthrone(from.state, first_of(kings)), parent, from.spent + 1, first_of(kings),
             1);
}

static int explore(Search *search, State start, const eightoff_limits *limits, double deadline) {
    Frontier *frontier = &search->frontier;
    if (!grow(frontier, limits->bytes))
        return EIGHTOFF_GAVE_UP;
    meet(search, start, 0, 0, 0, 0);
    for (uint32_t visited = 1, node; search->best_score < 52; visited++) {
        if (!(node = pop(frontier)))
            return EIGHTOFF_UNSOLVABLE;
        if (frontier->count > limits->positions)
            return EIGHTOFF_GAVE_UP;
        if (frontier->count + MOST_STEPS_FROM_A_STATE >= frontier->capacity &&
            !grow(frontier, limits->bytes))
            return EIGHTOFF_GAVE_UP;
        if (visited % BETWEEN_CLOCKS == 0 && is_late(limits, deadline))
            return EIGHTOFF_GAVE_UP;
        expand(search, node);
    }
    return EIGHTOFF_SOLVED;
}

/* Returns 0 if the moves would not fit. A step is at most 8 cards lifted, 8 parked and itself. */
static int play_path(Table *table, Node *nodes, uint32_t last) {
    enum { ROOM = 2 * PILES + 1 + 52 };
    uint32_t first = 0;
    for (uint32_t node = last; node > 1; node = nodes[node].parent) {
        nodes[node].next = first; /* the queue has no more use for it */
        first = node;
    }
    play_home(table);
    for (uint32_t node = first; node; node = nodes[node].next) {
        if (table->moves->count > MOST_MOVES - ROOM)
            return 0;
        play_step(table, nodes[node].card, nodes[node].to_empty_column);
    }
    return 1;
}

static int attempt(const uint8_t *board, Weights weights, const eightoff_limits *limits,
                   double deadline, Moves *moves) {
    Search search;
    Table table;
    search.weights = weights;
    search.best = 0;
    search.best_score = -1;
    begin(&search.frontier);
    set_up(&table, board, moves);
    int verdict = explore(&search, lay_out(&search.layout, &weights, &table), limits, deadline);
    if (!play_path(&table, search.frontier.nodes, search.best) && verdict == EIGHTOFF_SOLVED)
        verdict = EIGHTOFF_GAVE_UP;
    end(&search.frontier);
    return verdict;
}

/* Searches again with weights drawn at random, which also charge for moves, and keeps the best. */
static void shorten(const uint8_t *board, eightoff_limits limits, double deadline, Moves *moves) {
    uint64_t random = 1;
    Moves other;
    if (limits.positions > POSITIONS_TO_SHORTEN)
        limits.positions = POSITIONS_TO_SHORTEN;
    for (int tries = 0; tries < limits.shorten && !is_late(&limits, deadline); tries++) {
        random = random * 6364136223846793005ull + 1442695040888963407ull; /* Knuth's */
        Weights weights = {
            .card = random >> 61,
            .own_suit = 4 + (random >> 58 & 7),
            .lower = random >> 57 & 1,
            .cell = random >> 55 & 3,
            .away = random >> 54 & 1,
            .move = 3 + (random >> 51 & 7),
        };
        if (attempt(board, weights, &limits, deadline, &other) == EIGHTOFF_SOLVED &&
            other.count < moves->count)
            *moves = other;
    }
}

/* A built-in function of Python, since a call through cffi would add a tenth to a typical search.
 *
 * It takes a Position's columns and cells, the four fields of a Limits, and how many positions to
 * visit for the shortest win, or -1. Cards that are not in the position are home. It returns the
 * fields of an Outcome, or None if it was given no position. */
static void *solve(void *self, void *const *arguments, intptr_t count) {
    (void)self, (void)count;
    uint8_t board[BOARD_BYTES];
    eightoff_limits limits = read_limits(arguments + 2);
    int64_t proof_positions = python.as_number(arguments[6]);
    if (python.error() || !read_board(arguments[0], arguments[1], board))
        return python.error() ? NULL : held(python.none);
    Moves moves;
    double deadline = now() + limits.seconds;
    int verdict = attempt(board, QUICKEST, &limits, deadline, &moves), lower_bound = -1;
    if (verdict == EIGHTOFF_SOLVED)
        shorten(board, limits, deadline, &moves);
    if (verdict == EIGHTOFF_SOLVED && proof_positions >= 0)
        lower_bound = prove_shortest(board, &limits, proof_positions, deadline, &moves);
    return outcome_of(verdict, &moves, lower_bound);
}

uintptr_t eightoff_method(const uintptr_t *parts_of_python) {
    enum { METH_FASTCALL = 0x80 };
    static const struct {
        const char *name;
        void *(*function)(void *, void *const *, intptr_t);
        int flags;
        const char *doc;
    } method = {"solve", solve, METH_FASTCALL, NULL};
    memcpy(&python, parts_of_python, sizeof python);
    return (uintptr_t)&method;
}
