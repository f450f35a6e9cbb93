/* A matchup, arranged for counting: its symmetries, and the tables that it needs. */
#pragma once
#include <pthread.h>
#include <stddef.h>

#include "../count.h"
#include "boards.h"
#include "ranges.h"

enum { NO_TWIN = -1 };

typedef struct {
    const Range *range;
    int index; /* in the caller's order */
    int twin;  /* the last player before this one with the same range, or NO_TWIN */
} Player;

/* A suit in which a flush is possible. It also stands for the suits that are symmetric to it. */
typedef struct {
    int suit, copies;
    unsigned suits; /* a bit for each of those that it stands for */
    unsigned live;  /* its faces that are neither on the board nor dead */
    Table *table;
} FlushSuit;

typedef struct {
    int player_count, suit_count, weighted;
    Player players[COUNT_MOST_PLAYERS]; /* narrow ranges first, so that conflicts show early */
    FlushSuit suits[SUITS];
    Multiset board;
    int to_come, boards; /* the board's missing cards, and the ways to draw them after a deal */
    int16_t left[FACES]; /* the cards of each face that are neither on the board nor dead */
    Table *plain_table;
    Table own_tables[1 + SUITS];
    Range ranges[COUNT_MOST_PLAYERS];
} Matchup;

/* The tables for an empty board depend only on the rules, so all calls share them. The lock guards
 * the filling of shared tables. What is filled never changes, and is read without it. */
static Table preflop_plain_table, preflop_suit_table;
static pthread_mutex_t tables_lock = PTHREAD_MUTEX_INITIALIZER;

static void init_rules(void) {
    init_multisets();
    init_values();
    preflop_plain_table = plan_plain_table(FULL_BOARD);
    preflop_suit_table = plan_suit_table(FULL_BOARD, 0);
}

static void seat_players(Matchup *matchup) {
    Player *players = matchup->players;
    for (int index = 0; index < matchup->player_count; index++) {
        const Range *range = &matchup->ranges[index];
        int p = index;
        for (; p > 0 && players[p - 1].range->count > range->count; p--)
            players[p] = players[p - 1];
        players[p] = (Player){range, index, NO_TWIN};
    }
    for (int p = 0; p < matchup->player_count; p++)
        for (int earlier = 0; earlier < p; earlier++)
            if (same_range(players[earlier].range, players[p].range))
                players[p].twin = earlier;
}

/* The last player with the same range as this one. From there, `twin` leads to all the others. */
static int last_twin(const Matchup *matchup, int p) {
    for (int later = p + 1; later < matchup->player_count; later++)
        if (matchup->players[later].twin == p)
            p = later;
    return p;
}

static int are_symmetric(const Matchup *matchup, uint64_t board, uint64_t dead, int a, int b) {
    if (faces_of_suit(board, a) != faces_of_suit(board, b) ||
        faces_of_suit(dead, a) != faces_of_suit(dead, b))
        return 0;
    for (int p = 0; p < matchup->player_count; p++)
        if (matchup->players[p].twin == NO_TWIN && !is_symmetric(matchup->players[p].range, a, b))
            return 0;
    return 1;
}

static void add_suit(Matchup *matchup, uint64_t board, uint64_t dead, int suit, unsigned live) {
    for (int i = 0; i < matchup->suit_count; i++)
        if (are_symmetric(matchup, board, dead, matchup->suits[i].suit, suit)) {
            matchup->suits[i].copies++;
            matchup->suits[i].suits |= 1 << suit;
            return;
        }
    Table *table = board ? &matchup->own_tables[1 + suit] : &preflop_suit_table;
    if (board)
        *table = plan_suit_table(matchup->to_come, faces_of_suit(board, suit));
    if (table->section_count)
        matchup->suits[matchup->suit_count++] = (FlushSuit){suit, 1, 1 << suit, live, table};
}

/* Returns NULL if memory runs out. The tables are only planned: see fill_tables. */
static Matchup *new_matchup(int players, const int *sizes, const uint64_t *hands,
                            const double *weights, uint64_t board, uint64_t dead) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, init_rules);
    Matchup *matchup = malloc(sizeof *matchup);
    if (!matchup)
        return NULL;
    memset(matchup, 0, offsetof(Matchup, ranges));
    matchup->player_count = players;
    matchup->to_come = FULL_BOARD - __builtin_popcountll(board);

    unsigned live[SUITS];
    int undealt = -2 * players;
    for (int suit = 0; suit < SUITS; suit++) {
        live[suit] = faces_of_suit(~(board | dead), suit);
        undealt += __builtin_popcount(live[suit]);
        matchup->board += multiset_of(faces_of_suit(board, suit));
        for (int face = 0; face < FACES; face++)
            matchup->left[face] += live[suit] >> face & 1;
    }
    matchup->boards = undealt < 0 ? 0 : choose[undealt][matchup->to_come];

    for (int p = 0, first = 0; p < players; first += sizes[p++]) {
        if (sizes[p])
            read_range(&matchup->ranges[p], sizes[p], hands + first, weights + first);
        else
            random_range(&matchup->ranges[p], live);
        for (int i = first; i < first + sizes[p]; i++)
            matchup->weighted |= weights[i] != 1;
    }
    seat_players(matchup);

    matchup->own_tables[0] = plan_plain_table(matchup->to_come);
    matchup->plain_table = board ? &matchup->own_tables[0] : &preflop_plain_table;
    for (int suit = 0; suit < SUITS; suit++)
        add_suit(matchup, board, dead, suit, live[suit]);
    return matchup;
}

static int fill_for_ranges(Table *table, const Matchup *matchup) {
    if (!open_table(table, matchup->board))
        return 0;
    for (int p = 0; p < matchup->player_count; p++) {
        const Range *range = &matchup->ranges[p];
        for (int i = 0; i < range->count; i++)
            fill_table(table, range->groups[i].low, range->groups[i].high);
    }
    return 1;
}

/* Returns 0 if memory runs out. */
static int fill_tables(Matchup *matchup) {
    pthread_mutex_lock(&tables_lock);
    int filled = fill_for_ranges(matchup->plain_table, matchup);
    for (int i = 0; filled && i < matchup->suit_count; i++)
        filled = fill_for_ranges(matchup->suits[i].table, matchup);
    pthread_mutex_unlock(&tables_lock);
    return filled;
}

static void free_matchup(Matchup *matchup) {
    for (int i = 0; matchup && i < 1 + SUITS; i++)
        free(matchup->own_tables[i].values);
    free(matchup);
}
