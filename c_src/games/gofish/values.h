/* The table of positions, and how a position's value follows from those that it leads to. */
#pragma once
#include "../gofish.h"
#include "packed.h"

/* A slot of an open hash table, which is empty if its key is 0. See `gofish_value` for the rest. */
typedef struct __attribute__((packed)) {
    uint64_t key;
    uint8_t forced, turns;
#ifdef FOR_THEMSELVES
    uint16_t outcomes[PLAYERS]; /* by the real seat that is to move; see outcomes.h */
#endif
} Slot;

enum {
    SLOT_BITS = PLAYERS < 4 ? 13 : 25, /* the positions fill at most 71% of the slots */
    SLOTS = 1 << SLOT_BITS,
    WON = 0,   /* the slot for the end of a game, as if the winner were next to move */
    LOSES = 4, /* where the second half of `forced` starts */
    ALL_SEATS = (1 << PLAYERS) - 1,
    NEVER = UINT8_MAX, /* more turns than any forced win takes */
};

/* What is kept of a `Move`, once the slot that it leads to is known. */
typedef struct {
    uint32_t slot : 26, next : 2, target : 2, ends_ask : 1;
} Edge;

static inline uint32_t first_slot(uint64_t key) {
    return (key ^ key >> 29) * GOLDEN >> (64 - SLOT_BITS);
}

/* The slot that has the key, or else the empty one where it belongs. */
static inline uint32_t slot_for(const Slot *table, uint64_t key) {
    uint32_t slot = first_slot(key);
    while (table[slot].key != key && table[slot].key)
        slot = (slot + 1) % SLOTS;
    return slot;
}

/* The bits that a seat's choice can bring about: its own win, and the loss of any other. */
static inline int wanted_by(int seat) { return 1 << seat | (ALL_SEATS ^ 1 << seat) << LOSES; }

/* With the seats counted from the player who made the move. */
static inline int forced_after(const Slot *table, Edge edge) {
    int forced = table[edge.slot].forced;
    int last_seats = (ALL_SEATS << PLAYERS >> edge.next & ALL_SEATS) * (1 | 1 << LOSES);
    return (forced & ~last_seats) << edge.next | (forced & last_seats) >> (PLAYERS - edge.next);
}

/* A result is forced if the chooser wants it and some choice forces it, or if all choices do. */
static inline int forced_by(const Slot *table, const Edge *edges, int count) {
    int some_ask = 0, every_ask = ~0;
    for (const Edge *edge = edges; edge < edges + count; edge++) {
        int first = forced_after(table, *edge);
        edge += !edge->ends_ask; /* to the other answer, if there are two */
        int second = forced_after(table, *edge);
        int forced = (first & second) | ((first | second) & wanted_by(edge->target));
        some_ask |= forced, every_ask &= forced;
    }
    return every_ask | (some_ask & wanted_by(0));
}

static inline int turns_after(const Slot *table, Edge edge, int winner) {
    return forced_after(table, edge) >> winner & 1 ? table[edge.slot].turns : NEVER;
}

/* The winner chooses the sooner end, and everybody else the later. */
static inline int chosen(int chooser, int winner, int turns, int other_turns) {
    return (chooser == winner) == (turns < other_turns) ? turns : other_turns;
}

/* For a seat that has a forced win. */
static inline int turns_to_win(const Slot *table, const Edge *edges, int count, int winner) {
    int turns = winner == 0 ? NEVER : 0;
    for (const Edge *edge = edges; edge < edges + count; edge++) {
        int first = turns_after(table, *edge, winner);
        edge += !edge->ends_ask;
        int second = turns_after(table, *edge, winner);
        turns = chosen(0, winner, turns, chosen(edge->target, winner, first, second));
    }
    return turns + 1;
}

/* Brings one slot up to date with those that its edges lead to. Returns whether it changed. */
static inline int update(Slot *table, uint32_t slot, const Edge *edges, int count) {
    int forced = forced_by(table, edges, count), wins = forced & ALL_SEATS;
    int turns = wins ? turns_to_win(table, edges, count, __builtin_ctz(wins)) : 0;
    int changed = forced != table[slot].forced || turns != table[slot].turns;
    table[slot].forced = forced, table[slot].turns = turns;
    return changed;
}
