/* Trials of hold'em and short deck, in VEC's lanes. Dealing a card is an addition for each suit. */
#pragma once
#include "../../evaluators/vec/high.h"
#include "trial_lanes.h"

/* Some cards in each lane, in VEC's form: for each suit, its faces and how many there are. */
struct lane_cards {
    union words suits[4];
};

struct table {
    struct lane_cards decks[FULL_DECK]; /* by position */
    struct lane_cards known_board, board, holes[MOST_PLAYERS];
    struct positions positions;
};

/* What a trial costs, in the dealer's unit. */
static inline double board_cost(int players) { return (3 + players) / 4.0; }

static inline pet_rank rank_of_major(uint32_t major) { return vec_rank(major << 16); }

/* VEC's own loads would put the hands in an order that depends on the CPU. */
static inline void set_lanes(struct lane_cards *restrict cards, const uint64_t *restrict hands) {
    for (int lane = 0; lane < LANES; lane++)
        for (int suit = 0; suit < 4; suit++)
            cards->suits[suit].lanes[lane] = hands[lane] >> 16 * suit;
}

/* A set of cards in the form that seat_hands takes. */
static inline uint64_t lane_form(uint64_t set) {
    uint64_t hand = 0;
    for (; set; set &= set - 1)
        hand += vec_cards[lowest_card(set)];
    return hand;
}

static void fill_lanes(struct lane_cards *cards, uint64_t set) {
    const uint64_t hand = lane_form(set);
    for (int suit = 0; suit < 4; suit++)
        for (int v = 0; v < VECTORS; v++)
            cards->suits[suit].vectors[v] = vec_all(hand >> 16 * suit);
}

static void set_table(struct table *table, const struct matchup *matchup,
                      const struct dealer *dealer, uint64_t *random) {
    uint8_t decks[FULL_DECK][LANES];
    shuffle_decks(decks, &table->positions, dealer, random);
    for (int position = 0; position < table->positions.count; position++) {
        uint64_t cards[LANES];
        for (int lane = 0; lane < LANES; lane++)
            cards[lane] = vec_cards[decks[position][lane]];
        set_lanes(&table->decks[position], cards);
    }
    fill_lanes(&table->known_board, matchup->board);
    for (int player = 0; player < matchup->players; player++) {
        struct range range = matchup->ranges[player];
        fill_lanes(&table->holes[player], range.size == 1 ? range.hands[0] : 0);
    }
}

static inline uint64_t hand_in_lane(const struct table *table, int player, int lane) {
    uint64_t hand = 0;
    for (int suit = 0; suit < 4; suit++)
        hand |= (uint64_t)(table->holes[player].suits[suit].lanes[lane] & VEC_FACES) << 13 * suit;
    return hand;
}

static void seat_hands(struct table *table, int player, const uint64_t *range,
                       const uint32_t picks[LANES]) {
    uint64_t hands[LANES];
    for (int lane = 0; lane < LANES; lane++)
        hands[lane] = range[picks[lane]];
    set_lanes(&table->holes[player], hands);
}

VEC_INLINE void add_cards(struct lane_cards *sum, const struct lane_cards *a,
                          const struct lane_cards *b) {
    for (int suit = 0; suit < 4; suit++)
        for (int v = 0; v < VECTORS; v++)
            sum->suits[suit].vectors[v] = a->suits[suit].vectors[v] + b->suits[suit].vectors[v];
}

/* When all hands are given or random, the decks hold only free cards. */
static void deal_without_ranges(struct table *table, const struct matchup *matchup,
                                uint64_t *random) {
    struct lane_cards board = table->known_board;
    int drawn = 0;
    for (int place = card_count(matchup->board); place < FULL_BOARD; place++)
        add_cards(&board, &board, &table->decks[draw(&table->positions, drawn++, random)]);
    table->board = board;
    for (int player = 0; player < matchup->players; player++) {
        if (matchup->ranges[player].size)
            continue;
        const struct lane_cards *first = &table->decks[draw(&table->positions, drawn++, random)];
        add_cards(&table->holes[player], first,
                  &table->decks[draw(&table->positions, drawn++, random)]);
    }
}

/* Sets `cards` to `count` cards in each lane, passing over those that the lane has `taken`. Each
 * vector goes through the same positions, as far as its own lanes need them. */
static void deal_free_cards(struct table *table, struct lane_cards *restrict cards, int count,
                            const struct lane_cards *restrict taken, int taken_count,
                            uint64_t *random) {
    const int likely = draw_likely(&table->positions, count, taken_count, random);
    for (int v = 0, drawn = likely; v < VECTORS; v++) {
        vec_lanes missing = vec_all(count), dealt[4] = {0}, blocked[4];
        for (int suit = 0; suit < 4; suit++)
            blocked[suit] = taken->suits[suit].vectors[v] & VEC_FACES;
        for (int next = 0; next < likely || any_lane(missing); next++) {
            if (next == drawn)
                draw(&table->positions, drawn++, random);
            const struct lane_cards *card = &table->decks[table->positions.each[next]];
            vec_lanes shared = {0};
            for (int suit = 0; suit < 4; suit++)
                shared |= card->suits[suit].vectors[v] & blocked[suit];
            /* All ones, which is also -1, in the lanes that take the card. */
            const vec_lanes takes = (vec_lanes)(shared == 0) & ~(vec_lanes)(missing == 0);
            missing += takes;
            for (int suit = 0; suit < 4; suit++)
                dealt[suit] += card->suits[suit].vectors[v] & takes;
        }
        for (int suit = 0; suit < 4; suit++)
            cards->suits[suit].vectors[v] = dealt[suit];
    }
}

/* Deals the board and the random hands, around the hands that are seated. */
static void deal_the_rest(struct table *table, const struct matchup *matchup,
                          const struct dealer *dealer, uint64_t *random) {
    if (!dealer->count) {
        deal_without_ranges(table, matchup, random);
        return;
    }
    /* Only the faces of `taken` are read, so it does not matter that its counts overflow. */
    struct lane_cards taken = table->holes[dealer->players[0]];
    int taken_count = PET_HOLE_CARDS * dealer->count;
    for (int turn = 1; turn < dealer->count; turn++)
        add_cards(&taken, &taken, &table->holes[dealer->players[turn]]);
    for (int player = 0; player < matchup->players; player++) {
        if (matchup->ranges[player].size)
            continue;
        deal_free_cards(table, &table->holes[player], PET_HOLE_CARDS, &taken, taken_count, random);
        add_cards(&taken, &taken, &table->holes[player]);
        taken_count += PET_HOLE_CARDS;
    }
    deal_free_cards(table, &table->board, FULL_BOARD - card_count(matchup->board), &taken,
                    taken_count, random);
    add_cards(&table->board, &table->board, &table->known_board);
}

/* As in vec/batch.h, the halves of the kernel overlap best in loops of their own. */
static void evaluate_hands(const struct table *table, int players, struct values *values) {
    struct vec_tally tallies[MOST_PLAYERS][VECTORS];
    for (int player = 0; player < players; player++)
        for (int v = 0; v < VECTORS; v++) {
            struct vec_suits hands;
            for (int suit = 0; suit < 4; suit++)
                hands.suit[suit] = table->board.suits[suit].vectors[v] +
                                   table->holes[player].suits[suit].vectors[v];
            tallies[player][v] = vec_tally(hands, VEC_CARDS);
        }
    for (int player = 0; player < players; player++)
        for (int v = 0; v < VECTORS; v++) {
            struct vec_values score = vec_score(tallies[player][v], VEC_CARDS);
            values[player].major.vectors[v] = score.major;
            values[player].minor.vectors[v] = score.minor;
        }
}
