/* How the game ends if each player plays for themselves.
 *
 * A player wants to win, or else a draw, or else the winner whom they declared that they prefer.
 * Between two ways to one winner, that winner takes the shorter and anybody else the longer.
 *
 * Every position starts as a draw. It gets a winner once a chooser can reach their own win, or has
 * no draw left to choose. A winner is thus never changed, and the order of the updates does not
 * matter. From a position that stays a draw, nobody can do better than to keep it one for ever. */
#pragma once
#include "values.h"

#ifdef FOR_THEMSELVES
/* 0 for a draw. Otherwise the winner's seat, plus A_TURN for the end and for each turn until it. */
typedef uint16_t Outcome;
enum { A_TURN = 4, WORTH_OF_A_PLACE = 1 << 16 };

/* How good the outcome is for a player. Seats here are the real ones, as `dislike` has them. */
static inline int worth(const gofish_rules *rules, int seat, Outcome outcome) {
    const int winner = outcome % A_TURN;
    return !outcome         ? 0
           : winner == seat ? WORTH_OF_A_PLACE - outcome
                            : outcome - WORTH_OF_A_PLACE * rules->dislike[seat][winner];
}

static inline Outcome better_for(const gofish_rules *rules, int seat, Outcome a, Outcome b) {
    return worth(rules, seat, a) >= worth(rules, seat, b) ? a : b;
}

static inline Outcome outcome_after(const Slot *table, Edge edge, int mover) {
    return table[edge.slot].outcomes[(mover + edge.next) % PLAYERS];
}

/* As `update`. The preferences differ by seat, so each seat that could be to move has an outcome.
 */
static inline int update_outcomes(Slot *table, uint32_t slot, const Edge *edges, int count,
                                  const gofish_rules *rules) {
    int changed = 0;
    for (int mover = 0; mover < PLAYERS; mover++) {
        Outcome best = 0;
        int asks = 0;
        for (const Edge *edge = edges; edge < edges + count; edge++) {
            const Outcome first = outcome_after(table, *edge, mover);
            edge += !edge->ends_ask;
            const Outcome answered = better_for(rules, (mover + edge->target) % PLAYERS, first,
                                                outcome_after(table, *edge, mover));
            best = asks++ ? better_for(rules, mover, best, answered) : answered;
        }
        best += best ? A_TURN : 0;
        changed |= best != table[slot].outcomes[mover];
        table[slot].outcomes[mover] = best;
    }
    return changed;
}
#endif
