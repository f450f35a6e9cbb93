/* Trials of Omaha, in OMA's lanes. A card is a byte, which is just what its kernel starts from. */
#pragma once
#define PET_CARDS (5 + PET_HOLE_CARDS)

#include "../../evaluators/oma/high_lanes.h"
#include "../../evaluators/oma/low_lanes.h"
#include "trial_lanes.h"

enum { STEPS = LANES / OMA_STEP };

/* A card in each lane. */
union lane_card {
    oma_bytes steps[STEPS];
    uint8_t lanes[LANES];
};

struct table {
    union {
        union lane_card cards[FULL_DECK];
        uint8_t bytes[FULL_DECK][LANES];
    } decks; /* by position */
    union lane_card board[FULL_BOARD], holes[MOST_PLAYERS][PET_HOLE_CARDS];
    struct positions positions;
};

/* What a trial costs, in the dealer's unit. */
static inline double board_cost(int players) { return 1 + players; }

static inline pet_rank rank_of_major(uint32_t major) { return oma_rank(major << 16); }

static void fill_lanes(union lane_card *cards, uint64_t set) {
    for (; set; set &= set - 1)
        memset(cards++, lowest_card(set), LANES);
}

static void set_table(struct table *table, const struct matchup *matchup,
                      const struct dealer *dealer, uint64_t *random) {
    shuffle_decks(table->decks.bytes, &table->positions, dealer, random);
    fill_lanes(table->board, matchup->board);
    for (int player = 0; player < matchup->players; player++)
        if (matchup->ranges[player].size == 1)
            fill_lanes(table->holes[player], matchup->ranges[player].hands[0]);
}

static inline uint64_t hand_in_lane(const struct table *table, int player, int lane) {
    uint64_t hand = 0;
    for (int place = 0; place < PET_HOLE_CARDS; place++)
        hand |= 1ull << table->holes[player][place].lanes[lane];
    return hand;
}

/* A set of cards in the form that seat_hands takes: a card in each byte. */
static inline uint64_t lane_form(uint64_t set) {
    uint64_t hand = 0;
    for (; set; set &= set - 1)
        hand = hand << 8 | lowest_card(set);
    return hand;
}

static void seat_hands(struct table *table, int player, const uint64_t *range,
                       const uint32_t picks[LANES]) {
    uint64_t hands[LANES];
    for (int lane = 0; lane < LANES; lane++)
        hands[lane] = range[picks[lane]];
    for (int lane = 0; lane < LANES; lane++)
        for (int place = 0; place < PET_HOLE_CARDS; place++)
            table->holes[player][place].lanes[lane] = hands[lane] >> 8 * place;
}

/* The cards that some lanes hold, but which are still in their decks. */
struct taken {
    const union lane_card *cards[MOST_PLAYERS * PET_HOLE_CARDS];
    int count;
};

static inline void add_hand(struct taken *taken, const union lane_card *hole) {
    for (int place = 0; place < PET_HOLE_CARDS; place++)
        taken->cards[taken->count++] = hole + place;
}

/* Sets `count` cards in each lane, passing over those that the lane has `taken`. Each vector goes
 * through the same positions, as far as its own lanes need them. */
static void deal_free_cards(struct table *table, union lane_card *cards, int count,
                            const struct taken *taken, uint64_t *random) {
    enum { most = PET_HOLE_CARDS > FULL_BOARD ? PET_HOLE_CARDS : FULL_BOARD };
    const int likely = draw_likely(&table->positions, count, taken->count, random);
    for (int step = 0, drawn = likely; step < STEPS; step++) {
        oma_bytes missing = (oma_bytes){0} + (uint8_t)count, dealt[most] = {0};
        for (int next = 0; next < likely || any_lane((vec_lanes)missing); next++) {
            if (next == drawn)
                draw(&table->positions, drawn++, random);
            const oma_bytes card = table->decks.cards[table->positions.each[next]].steps[step];
            oma_bytes passes = (oma_bytes)(missing == 0);
            for (int i = 0; i < taken->count; i++)
                passes |= (oma_bytes)(card == taken->cards[i]->steps[step]);
            missing += ~passes;
            /* The lanes that take the card move their others up. */
            for (int place = most - 1; place >= 0; place--)
                dealt[place] =
                    (dealt[place] & passes) | ((place ? dealt[place - 1] : card) & ~passes);
        }
        for (int place = 0; place < count; place++)
            cards[place].steps[step] = dealt[place];
    }
}

/* Deals the board and the random hands, around the hands that are seated. */
static void deal_the_rest(struct table *table, const struct matchup *matchup,
                          const struct dealer *dealer, uint64_t *random) {
    const int known = card_count(matchup->board);
    if (!dealer->count) { /* the decks hold only free cards */
        int drawn = 0;
        for (int place = known; place < FULL_BOARD; place++)
            table->board[place] = table->decks.cards[draw(&table->positions, drawn++, random)];
        for (int player = 0; player < matchup->players; player++)
            for (int place = 0; place < PET_HOLE_CARDS && !matchup->ranges[player].size; place++)
                table->holes[player][place] =
                    table->decks.cards[draw(&table->positions, drawn++, random)];
        return;
    }
    struct taken taken;
    taken.count = 0;
    for (int turn = 0; turn < dealer->count; turn++)
        add_hand(&taken, table->holes[dealer->players[turn]]);
    for (int player = 0; player < matchup->players; player++) {
        if (matchup->ranges[player].size)
            continue;
        deal_free_cards(table, table->holes[player], PET_HOLE_CARDS, &taken, random);
        add_hand(&taken, table->holes[player]);
    }
    deal_free_cards(table, table->board + known, FULL_BOARD - known, &taken, random);
}

static void evaluate_hands(const struct table *table, int players, struct values *values) {
    struct oma_tally tallies[MOST_PLAYERS][STEPS][2];
    for (int step = 0; step < STEPS; step++)
        for (int player = 0; player < players; player++) {
            oma_bytes places[PET_CARDS], none = {0};
            for (int place = 0; place < PET_CARDS; place++)
                places[place] = place < FULL_BOARD
                                    ? table->board[place].steps[step]
                                    : table->holes[player][place - FULL_BOARD].steps[step];
            oma_tally_places(places, tallies[player][step]);
            if (HAS_LOW) {
                const oma_bytes lows = oma_low_values(places);
                oma_store_half(values[player].low.lanes + OMA_STEP * step, 0,
                               (oma_words)OMA_ZIP(lo, 8, lows, none));
                oma_store_half(values[player].low.lanes + OMA_STEP * step, 1,
                               (oma_words)OMA_ZIP(hi, 8, lows, none));
            }
        }
    for (int player = 0; player < players; player++)
        for (int step = 0; step < STEPS; step++)
            for (int half = 0; half < 2; half++) {
                struct oma_halves value = oma_unreversed(oma_score(tallies[player][step][half]));
                oma_store_half(values[player].major.lanes + OMA_STEP * step, half, value.major);
                oma_store_half(values[player].minor.lanes + OMA_STEP * step, half, value.minor);
            }
}
