/* A depth-first search of all positions, which keeps their values but not the moves between them.
 *
 * Play can go round in circles, but only by moves that reveal nothing. So the search works on a
 * batch: a new position, and all the new ones that such moves reach from it. A revealing move to a
 * new position starts another batch, which cannot lead back and is solved first. Then the batch's
 * values are updated, starting from "nothing is forced", until none changes. */
#include "gofish.h"

#include <stdlib.h>

#include "gofish/chances.h"
#include "gofish/outcomes.h"

/* A position in a batch. Its edges follow those of the node before it. */
typedef struct {
    Packed at;
    uint32_t slot, edge_count;
} Node;

/* Its nodes and edges run from these indexes to the tops of the solver's two stacks. */
typedef struct {
    size_t first_node, first_edge;
    size_t next_node; /* the first whose moves have not been listed */
    /* The moves of the node before that, and how many of them have become edges. */
    Move moves[MOST_MOVES];
    uint64_t keys[MOST_MOVES];
    int move_count, followed;
} Batch;

/* Each revealing move takes away a blank, or closes a suit to a player. */
enum { MOST_BATCHES = 1 + PLAYERS * OF_A_SUIT + PLAYERS * PLAYERS };

struct gofish_solver {
    Slot *table;
    gofish_rules rules;
    int positions, batch_count;
    Batch batches[MOST_BATCHES];
    Node *nodes;
    Edge *edges;
    size_t node_count, edge_count, room; /* for so many nodes, with all their edges */
    Tightening cache[1 << TIGHTENING_BITS];
};

size_t gofish_table_bytes(void) { return SLOTS * sizeof(Slot); }

/* For all the nodes that one node's moves can add. */
static int make_room(gofish_solver *self) {
    if (self->node_count + MOST_MOVES <= self->room)
        return 1;
    size_t room = 2 * self->room + MOST_MOVES;
    Node *nodes = realloc(self->nodes, room * sizeof *nodes);
    if (!nodes)
        return 0;
    self->nodes = nodes;
    Edge *edges = realloc(self->edges, room * MOST_MOVES * sizeof *edges);
    if (!edges)
        return 0;
    self->edges = edges, self->room = room;
    return 1;
}

static inline void begin_batch(gofish_solver *self) {
    Batch *batch = &self->batches[self->batch_count++];
    batch->first_node = batch->next_node = self->node_count;
    batch->first_edge = self->edge_count;
    batch->move_count = batch->followed = 0;
}

static inline void add_node(gofish_solver *self, Packed at, uint64_t key, uint32_t slot) {
    self->table[slot].key = key;
    self->nodes[self->node_count++] = (Node){.at = at, .slot = slot};
    self->positions++;
}

static inline void list_next_node(gofish_solver *self, Batch *batch) {
    Node *node = &self->nodes[batch->next_node++];
    node->edge_count = batch->move_count =
        list_moves(node->at, batch->moves, self->rules.forbids_passing, self->cache);
    batch->followed = 0;
    for (int i = 0; i < batch->move_count; i++) {
        batch->keys[i] = key_of(batch->moves[i].after);
        if (!batch->moves[i].ends_game) /* so that the cache misses overlap */
            __builtin_prefetch(&self->table[first_slot(batch->keys[i])]);
    }
}

/* Makes edges of the listed moves. It stops early at one that begins another batch. */
static inline void follow_moves(gofish_solver *self, Batch *batch) {
    while (batch->followed < batch->move_count) {
        const Move *move = &batch->moves[batch->followed];
        uint64_t key = batch->keys[batch->followed++];
        uint32_t slot = move->ends_game ? WON : slot_for(self->table, key);
        self->edges[self->edge_count++] = (Edge){slot, move->next, move->target, move->ends_ask};
        if (self->table[slot].key)
            continue;
        if (move->reveals)
            begin_batch(self);
        add_node(self, move->after, key, slot);
        if (move->reveals)
            return;
    }
}

/* The last nodes go first, since most edges lead to later ones. */
static inline void finish_batch(gofish_solver *self, const Batch *batch) {
    for (int changed = 1; changed;) {
        changed = 0;
        const Edge *edges = self->edges + self->edge_count;
        for (size_t i = self->node_count; i-- > batch->first_node;) {
            const Node *node = &self->nodes[i];
            edges -= node->edge_count;
#ifdef FOR_THEMSELVES
            changed |=
                update_outcomes(self->table, node->slot, edges, node->edge_count, &self->rules);
#else
            changed |= update(self->table, node->slot, edges, node->edge_count);
#endif
        }
    }
    self->node_count = batch->first_node, self->edge_count = batch->first_edge;
    self->batch_count--;
}

gofish_solver *gofish_new(void *table, const gofish_rules *rules) {
    gofish_solver *self = calloc(1, sizeof *self);
    if (!self || !make_room(self)) {
        gofish_free(self);
        return NULL;
    }
    self->table = table, self->rules = *rules;
    self->table[WON] = (Slot){.key = UINT64_MAX, .forced = wanted_by(0)}; /* no position's key */
#ifdef FOR_THEMSELVES
    for (int seat = 0; seat < PLAYERS; seat++)
        self->table[WON].outcomes[seat] = A_TURN + seat;
#endif
    Position start = {0};
    for (int player = 0; player < PLAYERS; player++)
        start.blanks[player] = OF_A_SUIT, start.open[player] = ALL_SEATS;
    uint64_t key = key_of(packed(&start));
    begin_batch(self);
    add_node(self, packed(&start), key, slot_for(table, key));
    return self;
}

void gofish_free(gofish_solver *self) {
    if (self)
        free(self->nodes), free(self->edges), free(self);
}

int gofish_solve(gofish_solver *self, int positions) {
    for (int goal = self->positions + positions; self->batch_count && self->positions < goal;) {
        Batch *batch = &self->batches[self->batch_count - 1];
        if (!make_room(self))
            return -1;
        if (batch->followed < batch->move_count)
            follow_moves(self, batch);
        else if (batch->next_node < self->node_count)
            list_next_node(self, batch);
        else
            finish_batch(self, batch);
    }
    return self->batch_count > 0;
}

int gofish_positions(const gofish_solver *self) { return self->positions; }

size_t gofish_slots(void) { return SLOTS; }

void gofish_find_chances(const void *solved, float *numbers) {
    static Tightening cache[1 << TIGHTENING_BITS];
    const Slot *table = solved;
    Chances *chances = (Chances *)numbers;
    chances[WON][0] = 1;
    for (int changed = 1; changed;) {
        changed = 0;
        for (uint32_t slot = WON + 1; slot < SLOTS; slot++) {
            if (!table[slot].key)
                continue;
            Move moves[MOST_MOVES];
            Edge edges[MOST_MOVES];
            const int count = list_moves(of_key(table[slot].key), moves, 0, cache);
            for (int i = 0; i < count; i++) {
                const Move move = moves[i];
                const uint32_t next = move.ends_game ? WON : slot_for(table, key_of(move.after));
                edges[i] = (Edge){next, move.next, move.target, move.ends_ask};
            }
            changed |= update_chances(table, chances, slot, edges, count);
        }
    }
}

int gofish_look_up(const void *table, const float *chances, int mover, const uint8_t *least,
                   const uint8_t *most, const uint8_t *hands, gofish_value *value) {
    Position at = {0};
    for (int player = 0; player < PLAYERS; player++) {
        at.blanks[player] = hands[player];
        for (int suit = 0; suit < PLAYERS; suit++, least++, most++) {
            at.known[player][suit] = *least;
            at.blanks[player] -= *least;
            at.open[player] |= (*most > *least) << suit;
        }
    }
    const uint32_t place = slot_for(table, key_of(packed(&at)));
    const Slot *slot = (const Slot *)table + place;
    *value = (gofish_value){slot->forced, slot->turns, {0}};
    for (int seat = 0; chances && seat < PLAYERS; seat++)
        value->chances[seat] = chances[place * PLAYERS + seat];
#ifdef FOR_THEMSELVES
    const Outcome outcome = slot->outcomes[mover];
    value->forced = outcome ? 1 << (outcome % A_TURN + PLAYERS - mover) % PLAYERS : 0;
    value->turns = outcome ? outcome / A_TURN - 1 : 0;
#else
    (void)mover;
#endif
    return slot->key != 0;
}
