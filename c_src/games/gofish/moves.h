/* The legal turns from a position. */
#pragma once
#include "packed.h"

enum { NOBODY = -1, MOST_MOVES = PLAYERS * (PLAYERS - 1) * 2 };

/* One answer to one ask. The answers to an ask are listed together. */
typedef struct {
    Packed after;   /* seen from `next` */
    uint8_t next;   /* the seat that moves next, or that has won */
    uint8_t target; /* the seat that was asked */
    uint8_t ends_game, ends_ask;
    uint8_t reveals; /* whether it rules out a world. No later move can bring that back. */
} Move;

/* These two take a tight position, and return 0 if it has no world in which the fact is true. */
static inline int holds(Packed *at, int player, int suit, Tightening *cache) {
    if (at->cells & in_cell(COUNT, player, suit))
        return 1;
    if (!(at->cells & in_cell(OPEN, player, suit)))
        return 0;
    at->cells += in_cell(1, player, suit);
    at->blanks -= in_cell(1, player, 0);
    *at = tightened(*at, cache);
    return 1;
}

static inline int lacks(Packed *at, int player, int suit, Tightening *cache) {
    if (at->cells & in_cell(COUNT, player, suit))
        return 0;
    if (at->cells & in_cell(OPEN, player, suit)) {
        at->cells -= in_cell(OPEN, player, suit);
        *at = tightened(*at, cache);
    }
    return 1;
}

/* The first player whose cell is not 0 in some column. There must be one. */
static inline int first_player_in(uint64_t cells) {
    cells |= cells >> 2 * COLUMN;
    return __builtin_ctzll(cells | cells >> COLUMN) / CELL;
}

/* After a turn in which seat 0 asked. */
static inline int winner(Packed at) {
    uint64_t fours = at.cells & OF_A_SUIT * EVERY_CELL;
    return !at.blanks ? 0 : fours ? first_player_in(fours) : NOBODY;
}

/* In an unfinished game, at least two players have cards. One with blanks has an open suit. */
static inline int next_to_move(Packed at) {
    return first_player_in(at.cells & ~((COUNT | OPEN) * EVERY_COLUMN));
}

/* Returns how many moves it wrote. */
static inline int list_moves(Packed at, Move *moves, int forbids_passing, Tightening *cache) {
    int count = 0;
    for (int suit = 0; suit < PLAYERS; suit++) {
        Packed asked = at;
        if (!holds(&asked, 0, suit, cache))
            continue;
        for (int target = 1; target < PLAYERS; target++) {
            if (forbids_passing && !(asked.cells & in_cell(COUNT | OPEN, target, suit)))
                continue;
            for (int yes = 0; yes <= 1; yes++) {
                Packed after = asked;
                if (!(yes ? holds(&after, target, suit, cache)
                          : lacks(&after, target, suit, cache)))
                    continue;
                int reveals = after.cells != at.cells;
                after.cells += in_cell(yes, 0, suit) - in_cell(yes, target, suit);
                int won = winner(after), next = won == NOBODY ? next_to_move(after) : won;
                moves[count++] = (Move){.after = seen_from(after, next),
                                        .next = next,
                                        .target = target,
                                        .ends_game = won != NOBODY,
                                        .reveals = reveals};
            }
            moves[count - 1].ends_ask = 1;
        }
    }
    return count;
}
