/* The positions that a search has met: a hash set, and a queue that gives the cheapest first. */
#pragma once
#include <stdlib.h>
#include <string.h>

#include "model.h"

enum { COSTS = 4096, FIRST_CAPACITY = 512, KEPT_CAPACITY = 8192 };

typedef struct {
    State state;
    Set showing; /* of its View, which takes long to work out again */
    uint32_t parent;
    uint32_t next; /* in the queue, among nodes of the same cost */
    uint16_t spent;
    uint8_t card, to_empty_column; /* the step that led here */
} Node;

/* Nodes count from 1, so that 0 can mean none; nothing is buried in node 0. A slot of the hash set
 * holds a node's number. There are eight slots for each node, so probes are few. */
typedef struct {
    Node *nodes;
    uint32_t *slots;
    uint32_t count, capacity;
    uint32_t newest[COSTS];  /* meaningful only where `waiting` has a bit */
    Set waiting[COSTS / 64]; /* a bit for each cost, and */
    Set groups;              /* a bit for each of those words */
} Frontier;

enum { SLOTS_A_NODE = 8, BYTES_A_NODE = sizeof(Node) + SLOTS_A_NODE * sizeof(uint32_t) };

/* Written as a minimum so that it takes one branch, which is easy to predict, and not two. */
static inline int holds_another(Set held, Set buried) {
    return (held < (held ^ buried) ? held : held ^ buried) != 0;
}

/* The slot that has this position, or the free one where it belongs. A won position would be 0,
 * like a free slot, but the search ends there. */
static inline uint32_t *slot_for(const Frontier *frontier, Set buried) {
    uint64_t mask = (uint64_t)frontier->capacity * SLOTS_A_NODE - 1;
    uint64_t at = buried * 0x9E3779B97F4A7C15ull >> __builtin_clzll(mask);
    while (__builtin_expect(
        holds_another(frontier->nodes[frontier->slots[at]].state.buried, buried), 0))
        at = (at + 1) & mask;
    return &frontier->slots[at];
}

/* Nearly all searches fit in this, and share it. Fresh memory would cost them page faults. */
static _Thread_local struct {
    Node nodes[KEPT_CAPACITY];
    uint32_t slots[KEPT_CAPACITY * SLOTS_A_NODE];
} kept;

static void begin(Frontier *frontier) {
    frontier->nodes = kept.nodes;
    frontier->slots = kept.slots;
    frontier->count = frontier->capacity = frontier->groups = 0;
    memset(frontier->waiting, 0, sizeof frontier->waiting);
}

static void end(Frontier *frontier) {
    if (frontier->nodes != kept.nodes) {
        free(frontier->nodes);
        free(frontier->slots);
    }
}

/* Gives it room for so many nodes, and empty slots. Returns 0 if there is no memory. */
static int allocate(Frontier *frontier, uint64_t capacity) {
    if (capacity <= KEPT_CAPACITY) {
        memset(frontier->slots, 0, capacity * SLOTS_A_NODE * sizeof(uint32_t));
        return 1;
    }
    int was_kept = frontier->nodes == kept.nodes;
    Node *nodes = realloc(was_kept ? NULL : frontier->nodes, capacity * sizeof(Node));
    if (!nodes)
        return 0;
    if (was_kept)
        memcpy(nodes, kept.nodes, sizeof kept.nodes);
    else
        free(frontier->slots);
    frontier->nodes = nodes;
    frontier->slots = calloc(capacity * SLOTS_A_NODE, sizeof(uint32_t));
    return frontier->slots != NULL;
}

/* Returns 0 if that would pass `bytes`, or there is no memory. The nodes then stay readable. */
static int grow(Frontier *frontier, uint64_t bytes) {
    uint64_t capacity = frontier->capacity ? 4ull * frontier->capacity : FIRST_CAPACITY;
    while (capacity * BYTES_A_NODE > bytes || capacity > 1u << 31)
        capacity /= 2;
    if (capacity <= frontier->capacity || !allocate(frontier, capacity))
        return 0;
    frontier->capacity = capacity;
    for (uint32_t node = 1; node <= frontier->count; node++)
        *slot_for(frontier, frontier->nodes[node].state.buried) = node;
    return 1;
}

/* The place for the next node. It is filled in where it lies, which is quicker than a copy. */
static inline Node *next_node(const Frontier *frontier) {
    return &frontier->nodes[frontier->count + 1];
}

static inline void push_next_node(Frontier *frontier, unsigned cost) {
    cost = cost < COSTS ? cost : COSTS - 1;
    uint32_t has_others = frontier->waiting[cost / 64] >> cost % 64 & 1;
    next_node(frontier)->next = frontier->newest[cost] & -has_others;
    frontier->newest[cost] = ++frontier->count;
    frontier->waiting[cost / 64] |= bit(cost % 64);
    frontier->groups |= bit(cost / 64);
}

/* The newest of the cheapest nodes, or 0 once there are none. */
static inline uint32_t pop(Frontier *frontier) {
    if (!frontier->groups)
        return 0;
    int group = first_of(frontier->groups), cost = 64 * group + first_of(frontier->waiting[group]);
    uint32_t node = frontier->newest[cost];
    frontier->newest[cost] = frontier->nodes[node].next;
    frontier->waiting[group] ^= (Set)!frontier->newest[cost] << cost % 64;
    frontier->groups ^= (Set)!frontier->waiting[group] << group;
    return node;
}
