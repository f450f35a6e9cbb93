/* Each seat's chance of winning, if it plays as well as it can and the others are merely careful.
 *
 * A careful player takes a win, gives none away, and leaves none for the next player, as the solver
 * `lookahead` does. Among moves that are alike in that, it chooses at random. The chances are found
 * by value iteration over a solved table. */
#pragma once
#include "moves.h"
#include "values.h"

/* A win is worth a little less for each turn that it is off, since a repetition is a draw. */
static const float PATIENCE = 0.98f, CLOSE_ENOUGH = 1e-3f;

typedef float Chances[PLAYERS]; /* by seat, counting from the player to move */

/* How much a careful player likes the choice that leads to one of `count` edges. */
static int appeal(const Slot *table, const Edge *edges, int count, int chooser) {
    int worst = 1, total = 0, leaves_a_win = 0;
    for (const Edge *edge = edges; edge < edges + count; edge++) {
        const int result = edge->slot != WON ? 0 : edge->next == chooser ? 1 : -1;
        const Slot after = table[edge->slot];
        worst = result < worst ? result : worst, total += result * (2 / count);
        leaves_a_win |= edge->next != chooser && after.forced & 1 && after.turns == 1;
    }
    return total + (worst < 0 ? 0 : leaves_a_win ? 10 : 20);
}

/* The chance of `seat`, once `chooser` has picked one of these options. */
static float chance_of(int seat, int chooser, Chances *options, const int *appeals, int count) {
    int most = appeals[0], alike = 0;
    float best = 0, sum = 0;
    for (int i = 0; i < count; i++)
        most = appeals[i] > most ? appeals[i] : most;
    for (int i = 0; i < count; i++) {
        best = options[i][seat] > best ? options[i][seat] : best;
        if (appeals[i] == most)
            sum += options[i][seat], alike++;
    }
    return seat == chooser ? best : sum / alike;
}

/* Returns whether the slot's chances changed by much. */
static int update_chances(const Slot *table, Chances *chances, uint32_t slot, const Edge *edges,
                          int count) {
    Chances asks[MOST_MOVES], answers[2];
    int ask_appeals[MOST_MOVES] = {0}, answer_appeals[2], ask_count = 0, changed = 0;
    for (const Edge *edge = edges; edge < edges + count; ask_count++) {
        const int answer_count = edge->ends_ask ? 1 : 2, target = edge->target;
        ask_appeals[ask_count] = appeal(table, edge, answer_count, 0);
        for (int answer = 0; answer < answer_count; answer++, edge++) {
            answer_appeals[answer] = appeal(table, edge, 1, target);
            for (int seat = 0; seat < PLAYERS; seat++)
                answers[answer][seat] =
                    chances[edge->slot][(seat + PLAYERS - edge->next) % PLAYERS];
        }
        for (int seat = 0; seat < PLAYERS; seat++)
            asks[ask_count][seat] = chance_of(seat, target, answers, answer_appeals, answer_count);
    }
    for (int seat = 0; seat < PLAYERS; seat++) {
        const float chance = PATIENCE * chance_of(seat, 0, asks, ask_appeals, ask_count);
        changed |= chance > chances[slot][seat] + CLOSE_ENOUGH;
        chances[slot][seat] = chance;
    }
    return changed;
}
