/* A position of up to four players in two words, so that a move takes a few instructions. */
#pragma once
#include <stdint.h>

#include "position.h"

_Static_assert(PLAYERS <= 4, "a word has room for four columns of four cells");

/* `cells` has a 16-bit column for each suit, and in it a 4-bit cell for each player: the known
 * count, plus OPEN if the suit is open. `blanks` is one more such column. Player 0 is to move. */
typedef struct {
    uint64_t cells;
    uint16_t blanks;
} Packed;

enum { CELL = 4, COLUMN = 16, COUNT = 7, OPEN = 8 };

/* Multiplying by these repeats a value in every column, or in every cell. */
static const uint64_t EVERY_COLUMN = 0x0001000100010001u, EVERY_CELL = 0x1111111111111111u;

/* 2^64 over the golden ratio. The top bits of a product with it make a good hash. */
static const uint64_t GOLDEN = 0x9E3779B97F4A7C15u;

static inline uint64_t in_cell(uint64_t value, int player, int suit) {
    return value << (COLUMN * suit + CELL * player);
}

static inline Packed packed(const Position *at) {
    Packed to = {0};
    for (int player = 0; player < PLAYERS; player++) {
        to.blanks |= in_cell(at->blanks[player], player, 0);
        for (int suit = 0; suit < PLAYERS; suit++) {
            int open = at->open[player] >> suit & 1 ? OPEN : 0;
            to.cells |= in_cell(at->known[player][suit] | open, player, suit);
        }
    }
    return to;
}

static inline Position unpacked(Packed at) {
    Position to = {0};
    for (int player = 0; player < PLAYERS; player++) {
        to.blanks[player] = at.blanks >> CELL * player & COUNT;
        for (int suit = 0; suit < PLAYERS; suit++) {
            int cell = at.cells >> (COLUMN * suit + CELL * player) & (COUNT | OPEN);
            to.known[player][suit] = cell & COUNT;
            to.open[player] |= cell / OPEN << suit;
        }
    }
    return to;
}

/* The same position, with the seats counted from `first`. */
static inline Packed seen_from(Packed at, int first) {
    int down = CELL * first, up = CELL * PLAYERS - down;
    uint64_t earlier = ((1u << down) - 1) * EVERY_COLUMN;
    return (Packed){(at.cells & ~earlier) >> down | (at.cells & earlier) << up,
                    (at.blanks & ~earlier) >> down | (at.blanks & earlier) << up};
}

static inline void order(uint64_t *low, uint64_t *high) {
    uint64_t least = *low < *high ? *low : *high;
    *high ^= *low ^ least;
    *low = least;
}

/* One word for an unfinished position, never 0. The columns are sorted, so that the suits' names do
 * not matter. No count is four while nobody has won, which frees that bit of each cell: the three
 * bits of a player's blanks go there, one in each of three columns. */
static inline uint64_t key_of(Packed at) {
    uint64_t a = (uint16_t)at.cells, b = (uint16_t)(at.cells >> COLUMN),
             c = (uint16_t)(at.cells >> 2 * COLUMN), d = at.cells >> 3 * COLUMN;
    order(&a, &b), order(&c, &d), order(&a, &c), order(&b, &d), order(&b, &c);
    a |= (at.blanks & 1 * EVERY_CELL) << 2;
    b |= (at.blanks & 2 * EVERY_CELL) << 1;
    c |= at.blanks & 4 * EVERY_CELL;
    return a | b << COLUMN | c << 2 * COLUMN | d << 3 * COLUMN;
}

/* The position that has this key, with its suits in some order. */
static inline Packed of_key(uint64_t key) {
    const uint64_t spare = key & OF_A_SUIT * EVERY_CELL;
    uint64_t cells = key ^ spare;
    cells >>= COLUMN * (4 - PLAYERS); /* the columns of no suit are 0, and so were sorted first */
    return (Packed){cells, (uint16_t)spare >> 2 | (uint16_t)(spare >> COLUMN) >> 1 |
                               (uint16_t)(spare >> 2 * COLUMN)};
}

/* What `tighten` does depends on how many cards of each suit are known, but not on who holds them.
 * So few cases recur many times, and a direct-mapped cache keeps what it did in each. */
typedef struct {
    uint64_t summary, added_to_cells;
    uint16_t blanks, blanks_after;
} Tightening;

enum { TIGHTENING_BITS = 16 }; /* a cache of 1.5 MB */

static inline Packed tightened(Packed at, Tightening *cache) {
    uint64_t known = at.cells & COUNT * EVERY_CELL;
    known += known >> 2 * CELL; /* these two add up each column in its first cell */
    known += known >> CELL;
    uint64_t summary = (known & COUNT * EVERY_COLUMN) | (at.cells & OPEN * EVERY_CELL);
    Tightening *entry = &cache[(summary * GOLDEN + at.blanks) * GOLDEN >> (64 - TIGHTENING_BITS)];
    if (entry->summary != summary || entry->blanks != at.blanks) {
        Position plain = unpacked(at);
        tighten(&plain);
        Packed after = packed(&plain);
        *entry = (Tightening){summary, after.cells - at.cells, at.blanks, after.blanks};
    }
    return (Packed){at.cells + entry->added_to_cells, entry->blanks_after};
}
