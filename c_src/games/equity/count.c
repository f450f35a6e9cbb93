/* Exact equity, without visiting each deal or each board. Read `search_faces` first.
 *
 * Without flushes only faces matter. So all deals with the same faces are played together, on the
 * multisets of faces that a board can have, each counted as often as the deck can supply it.
 *
 * That is wrong only on a board with three or more cards of one suit, and no board has two such
 * suits. So each suit adds a correction: on its boards, the outcomes with flushes less those
 * without. There, deals are played together if they also agree on their suitings, that is on
 * which cards are of that suit. */
#include "count.h"

#include "count/combos.h"
#include "count/estimate.h"
#include "count/search.h"
#include "count/showdowns.h"
#include "parts.h"

/* A matchup with weights uses `weighted`, and any other `exact`. */
typedef struct {
    __int128 exact;
    double weighted;
} Total;

typedef struct {
    Search search;
    struct part part;
    Total cases, totals[COUNT_MOST_PLAYERS][MEASURES];
    Combos *combos; /* NULL unless they are wanted */
    Ways ways;
} Counter;

/* Without weights, `deals` is a whole number of at most 16^9, which a double holds exactly. There
 * are at most 4 * 9! copies, for symmetric suits and players, so their product fits 63 bits. */
INLINE void add(Total *total, int weighted, double deals, int copies, int64_t boards) {
    if (weighted)
        total->weighted += deals * copies * boards;
    else
        total->exact += (__int128)((int64_t)deals * copies) * boards;
}

INLINE void record(Counter *counter, int players, Outcomes outcomes, double deals, int copies) {
    int weighted = counter->search.matchup->weighted;
    for (int p = 0; p < players; p++)
        for (int m = 0; m < MEASURES; m++)
            add(&counter->totals[p][m], weighted, deals, copies, outcomes[p][m]);
}

/* Returns 0 if no deal has the search's faces. */
INLINE int count_faces(Counter *counter, int players) {
    Search *search = &counter->search;
    const Matchup *matchup = search->matchup;
    Holdings holdings;
    for (int p = 0; p < players; p++)
        holdings.values[p] = values_of(matchup->plain_table, search->seats[p].group->pair);
    link_seats(search->seats, players);
    double deals = weigh_deals(search->seats, players, 0);
    if (deals == 0)
        return 0;
    count_ways(counter->ways, matchup->to_come, search->left);
    Outcomes outcomes;
    play_without_flushes(outcomes, players, &holdings, matchup->plain_table->sections,
                         counter->ways, matchup->boards);
    int copies = orders(search, players, 0);
    record(counter, players, outcomes, deals, copies);
    if (counter->combos)
        record_combos(counter->combos->chips, counter->combos->cases, search, players, outcomes,
                      deals, copies);
    add(&counter->cases, matchup->weighted, deals, copies, matchup->boards);
    return 1;
}

INLINE void count_suitings(Counter *counter, int players, const FlushSuit *suit, unsigned live) {
    const Search *search = &counter->search;
    const Table *table = suit->table;
    int sections = sections_with_flush(search, table, players);
    double deals = sections ? weigh_deals(search->seats, players, 0) : 0;
    if (deals == 0)
        return;
    int most_others = table->sections[sections - 1].others;
    if (most_others) {
        int16_t left_in_others[FACES];
        for (int face = 0; face < FACES; face++)
            left_in_others[face] = search->left[face] - (live >> face & 1);
        count_ways(counter->ways, most_others, left_in_others);
    }
    Holdings holdings;
    for (int p = 0; p < players; p++) {
        holdings.values[p] = values_of(table, search->seats[p].group->pair);
        holdings.flushes[p] = flushes_of(table, search->seats[p].group->pair, search->suitings[p]);
    }
    Outcomes changes;
    play_flushes(changes, players, &holdings, table, sections, live, counter->ways);
    int copies = orders(search, players, 1);
    record(counter, players, changes, deals, suit->copies * copies);
    if (counter->combos)
        record_combos(counter->combos->changes[suit - search->matchup->suits], NULL, search,
                      players, changes, deals, copies);
}

/* Calls an inline function with the number of players. The commonest numbers are constants, so
 * that the compiler unrolls their loops and keeps the sums in registers. */
#define WITH_PLAYERS(function, counter, players, ...)                                              \
    ((players) == 2   ? function(counter, 2, ##__VA_ARGS__)                                        \
     : (players) == 3 ? function(counter, 3, ##__VA_ARGS__)                                        \
                      : function(counter, players, ##__VA_ARGS__))

/* Tries each suiting for player `p` and those after. `live` has the faces left in the suit. */
static void search_suitings(Counter *counter, int p, const FlushSuit *suit, unsigned live) {
    Search *search = &counter->search;
    int players = search->matchup->player_count, twin = search->matchup->players[p].twin;
    int follows_twin = twin != NO_TWIN && search->choices[twin] == search->choices[p];
    for (int suiting = follows_twin ? search->suitings[twin] : 0; suiting < SUITINGS; suiting++) {
        if (!take_suiting(search, p, suit->suit, suiting, live))
            continue;
        unsigned still_live = live & ~suited_faces(search, p);
        if (p + 1 < players)
            search_suitings(counter, p + 1, suit, still_live);
        else
            WITH_PLAYERS(count_suitings, counter, players, suit, still_live);
    }
    search->seats[p].hands = search->seats[p].group->hands;
}

/* Tries each pair of faces for player `p` and those after. */
static void search_faces(Counter *counter, int p) {
    Search *search = &counter->search;
    const Matchup *matchup = search->matchup;
    const Player *player = &matchup->players[p];
    int first = player->twin == NO_TWIN ? 0 : search->choices[player->twin];
    for (int choice = first; choice < player->range->count; choice++) {
        if (!faces_are_left(search, &player->range->groups[choice]) ||
            !is_in_part(&counter->part, p))
            continue;
        take_faces(search, p, choice);
        if (p + 1 < matchup->player_count) {
            if (can_deal_faces(search, p + 1))
                search_faces(counter, p + 1);
        } else if (WITH_PLAYERS(count_faces, counter, matchup->player_count)) {
            for (int i = 0; i < matchup->suit_count; i++)
                search_suitings(counter, 0, &matchup->suits[i], matchup->suits[i].live);
        }
        return_faces(search, p);
    }
}

/* The search gave players with the same range their hands in one order only. Over all orders, each
 * has the mean of their totals. */
static Total mean_over_twins(const Counter *counter, int p, int measure) {
    const Matchup *matchup = counter->search.matchup;
    Total sum = {0};
    int twins = 0;
    for (p = last_twin(matchup, p); p != NO_TWIN; p = matchup->players[p].twin, twins++) {
        sum.exact += counter->totals[p][measure].exact;
        sum.weighted += counter->totals[p][measure].weighted;
    }
    return twins == 1 ? sum : (Total){sum.exact / twins, sum.weighted / twins};
}

/* Rounding in the corrections can leave a weighted total just outside its bounds. */
static double clamp(double number, double most) {
    return number < 0 ? 0 : number > most ? most : number;
}

static double as_double(Total total) { return (double)total.exact + total.weighted; }

static void write_count(count_result *result, int place, Total total, double cases) {
    result->counts[place] = clamp(as_double(total), cases);
    if (!result->weighted)
        result->remainders[place] = total.exact - (__int128)result->counts[place];
}

static void write_result(count_result *result, const Counter *counter) {
    const Matchup *matchup = counter->search.matchup;
    double cases = as_double(counter->cases);
    result->weighted = matchup->weighted;
    write_count(result, 0, counter->cases, cases);
    for (int p = 0; cases > 0 && p < matchup->player_count; p++) {
        int index = matchup->players[p].index;
        Total wins = mean_over_twins(counter, p, WINS), ties = mean_over_twins(counter, p, TIES);
        write_count(result, 1 + index, wins, cases);
        write_count(result, 1 + matchup->player_count + index, ties, cases);
        double pots = as_double(wins) + as_double(mean_over_twins(counter, p, TIED_SHARES)) / POT;
        result->equities[index] = clamp(pots / cases, 1);
    }
}

static void write_categories(struct breakdown breakdown, const Counter *counter) {
    static const int by_rank[] = {HIGH_CARD, PAIR,       TWO_PAIR, THREE,         STRAIGHT,
                                  FLUSH,     FULL_HOUSE, FOUR,     STRAIGHT_FLUSH};
    const Matchup *matchup = counter->search.matchup;
    for (int p = 0; p < matchup->player_count; p++)
        for (int rank = 0; rank < COUNT_CATEGORIES; rank++)
            add_to_category(breakdown, matchup->players[p].index, rank,
                            as_double(mean_over_twins(counter, p, FIRST_CATEGORY + by_rank[rank])));
}

/* A depth is a player's faces. The nth of some twins has about an nth of its choices. */
static struct part part_of_search(const Matchup *matchup, int64_t part, int64_t parts) {
    double branches[COUNT_MOST_PLAYERS] = {0};
    for (int p = 0; p < matchup->player_count; p++) {
        int twins = 0;
        for (int twin = p; twin != NO_TWIN; twin = matchup->players[twin].twin)
            twins++;
        branches[p] = (matchup->players[p].range->count + twins - 1.0) / twins;
    }
    return part_of(part, parts, branches, matchup->player_count);
}

count_result count_cases_by(int players, const int *sizes, const uint64_t *hands,
                            const double *weights, uint64_t board, uint64_t dead, int64_t part,
                            int64_t parts, int by, const int64_t *starts, double *sums) {
    count_result result = {0};
    const struct breakdown breakdown = {by, starts, sums};
    Matchup *matchup = new_matchup(players, sizes, hands, weights, board, dead);
    Counter *counter = malloc(sizeof *counter);
    Combos *combos = by == BY_COMBO ? calloc(1, sizeof *combos) : NULL;
    result.out_of_memory =
        !matchup || !counter || (by == BY_COMBO && !combos) || !fill_tables(matchup);
    if (!result.out_of_memory) {
        memset(counter, 0, offsetof(Counter, ways));
        counter->search = start_search(matchup);
        counter->part = part_of_search(matchup, part, parts);
        counter->combos = combos;
        init_ways(counter->ways);
        if (matchup->boards)
            search_faces(counter, 0);
        write_result(&result, counter);
        if (by == BY_COMBO)
            write_combos(breakdown, combos, matchup, sizes, hands, weights);
        else if (by == BY_CATEGORY)
            write_categories(breakdown, counter);
    }
    free(combos);
    free(counter);
    free_matchup(matchup);
    return result;
}

count_result count_cases(int players, const int *sizes, const uint64_t *hands,
                         const double *weights, uint64_t board, uint64_t dead, int64_t part,
                         int64_t parts) {
    return count_cases_by(players, sizes, hands, weights, board, dead, part, parts, BY_NOTHING,
                          NULL, NULL);
}

double count_seconds(int players, const int *sizes, const uint64_t *hands, const double *weights,
                     uint64_t board, uint64_t dead) {
    Matchup *matchup = new_matchup(players, sizes, hands, weights, board, dead);
    double seconds = matchup ? estimate_ns(matchup, sizes) * 1e-9 : -1;
    free_matchup(matchup);
    return seconds;
}
