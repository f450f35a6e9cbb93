/* Monte Carlo equity, with a trial in each vector lane. Read `play_run` first.
 *
 * Hands from ranges cost more than the rest of a trial, so they come from one of two sources:
 *
 * - If the ranges allow few deals, listing.h lists them and shares the trials out by weight.
 * - Otherwise dealer.h draws each one. Where ranges overlap heavily, that costs several boards'
 *   worth, while the deal decides little of the outcome. So each deal then meets several boards.
 *
 * In either case trials are not independent, and the usual formula for a margin does not hold. So
 * they are played in runs that are, and the variance is measured between the runs. */
#include <string.h>

#include "breakdown.h"
#include "listing.h"
#include "planning.h"

#if PET_HOLE_CARDS == 2
#include "holdem_trials.h"
#else
#include "omaha_trials.h"
#endif

enum {
    FEWEST_RUNS = 64,          /* with so many, the margin itself is good to about 9% */
    LONGEST_RUN = 1 << 16,     /* trials */
    MOST_TRIALS_PER_DEAL = 8,  /* their chips must fit a lane */
    SLOTS_PER_LISTED_DEAL = 8, /* see trials_per_deal */
};

struct sampler {
    struct matchup matchup;
    struct dealer dealer;
    struct listing listing;
    uint64_t random, trials, *hands;
    double *weights;
    uint64_t *forms;  /* each hand's lane_form */
    uint32_t *places; /* where each hand was in its range, as the caller gave that */
    sample_status status;
    int trials_per_deal, deals_per_run;

    /* Sums over the runs, of products of their trials and of each player's chips. */
    unsigned __int128 trials_squared, chips_by_trials[MOST_PLAYERS], chips_squared[MOST_PLAYERS];
};

static void *copy_of(const void *items, size_t bytes) {
    void *copy = malloc(bytes + 1); /* malloc(0) may give NULL */
    return copy && bytes ? memcpy(copy, items, bytes) : copy;
}

/* Leaves out the hands that share a card with a given hand. Scales each range's largest weight to
 * 1, since only ratios matter, and a product of nine small weights could underflow. */
static void tidy_ranges(sampler *self) {
    for (int turn = 0; turn < self->dealer.count; turn++) {
        struct range *range = &self->dealer.ranges[turn];
        size_t first = range->hands - self->hands, end = first;
        double heaviest = 0;
        for (size_t i = first; i < first + range->size; i++) {
            if (self->hands[i] & ~self->dealer.deck)
                continue;
            heaviest = self->weights[i] > heaviest ? self->weights[i] : heaviest;
            self->hands[end] = self->hands[i], self->weights[end] = self->weights[i];
            self->forms[end] = lane_form(self->hands[i]);
            self->places[end++] = i - first;
        }
        range->size = end - first;
        for (size_t i = first; i < end; i++)
            self->weights[i] /= heaviest;
    }
}

/* How many trials each deal from the ranges should serve. `run` is the most trials in a run. */
static int trials_per_deal(const sampler *self, uint64_t run) {
    const int most = run / LANES < MOST_TRIALS_PER_DEAL ? run / LANES : MOST_TRIALS_PER_DEAL;
    int count = 1;
    if (!self->dealer.count || self->listing.count) {
        /* A listed deal gets its share of a run's slots to within one. While each has many slots,
         * that adds less variance than sharing them out takes away. Even the lightest must keep a
         * slot in every run, so that no rare result is more easily missed. */
        const uint64_t slots = SLOTS_PER_LISTED_DEAL * self->listing.count;
        const double lightest = self->listing.count ? self->listing.lightest : 1;
        while (count < most && slots * (count + 1) * (count + 1) <= run &&
               lightest * run >= 2 * (count + 1))
            count++;
    } else if (self->dealer.overlaps_heavily) {
        /* If a part r of the variance is the deal's, k boards on each deal reach a given margin in
         * a time in proportion to (deal / k + board) * (1 + (k - 1) * r). These are typical r. */
        static const double parts[FULL_BOARD + 1] = {0.1, 0.15, 0.25, 0.5, 0.75, 1};
        const double r = parts[card_count(self->matchup.board)];
        const double worth = self->dealer.cost / board_cost(self->matchup.players) * (1 - r) / r;
        while (count < most && count * (count + 1) < worth && count * r < 1)
            count++;
    }
    return count;
}

static sample_status prepare(sampler *self) {
    if (!dealer_seat(&self->dealer, &self->matchup))
        return SAMPLE_NO_DEAL;
    tidy_ranges(self);
    for (int turn = 0; turn < self->dealer.count; turn++)
        if (!self->dealer.ranges[turn].size)
            return SAMPLE_NO_DEAL;
    sample_status status = list_deals(&self->listing, &self->dealer, self->trials);
    if (status == SAMPLE_OK && self->dealer.count && !self->listing.count)
        status = dealer_plan(&self->dealer, self->trials, &self->random);

    /* Only the listing gains by long runs. Otherwise, more runs tell the variance better. */
    uint64_t run = self->trials / FEWEST_RUNS;
    run = run < 1 ? 1 : run > LONGEST_RUN ? LONGEST_RUN : run;
    const uint64_t enough = (uint64_t)SLOTS_PER_LISTED_DEAL * LANES * (self->listing.count + 8);
    run = self->listing.count && run > enough ? enough : run;
    self->trials_per_deal = trials_per_deal(self, self->dealer.count ? run : run / 8);
    const int deals = run / self->trials_per_deal;
    self->deals_per_run = deals < LANES         ? deals
                          : self->listing.count ? deals - deals % LANES
                                                : LANES;
    return status;
}

sampler *sampler_new(int players, const int *sizes, const uint64_t *hands, const double *weights,
                     uint64_t board, uint64_t dead, uint64_t trials, uint64_t seed) {
    sampler *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    size_t count = 0;
    for (int player = 0; player < players; player++)
        count += sizes[player];
    self->hands = copy_of(hands, count * sizeof *hands);
    self->weights = copy_of(weights, count * sizeof *weights);
    self->places = malloc((count + 1) * sizeof *self->places);
    self->forms = malloc((count + 1) * sizeof *self->forms);
    if (!self->hands || !self->weights || !self->places || !self->forms) {
        sampler_free(self);
        return NULL;
    }
    self->matchup = matchup_of(players, sizes, self->hands, self->weights, board, dead);
    self->random = seed, self->trials = trials;
    self->status = prepare(self);
    return self;
}

void sampler_free(sampler *self) {
    dealer_free(&self->dealer);
    listing_free(&self->listing);
    free(self->hands);
    free(self->weights);
    free(self->places);
    free(self->forms);
    free(self);
}

/* One call of sampler_run. */
struct batch {
    struct table table;
    struct values values[MOST_PLAYERS];
    struct takings takings[MOST_PLAYERS];
    uint32_t picks[MOST_PLAYERS][LANES]; /* by turn: each lane's hand, by its index in the range */
    struct breakdown breakdown;
};

/* Seats the run's deals from `first` on in the first `lanes` lanes. The others keep a valid deal.
 * Returns 0 if the dealer gives up. */
static int deal_ranges(sampler *self, struct batch *batch, int first, int deals, int lanes) {
    const struct dealer *dealer = &self->dealer;
    if (self->listing.count)
        listing_deal(&self->listing, first, lanes, deals, batch->picks, &self->random);
    else if (!dealer_deal(&self->dealer, lanes, batch->picks, &self->random))
        return 0;
    for (int turn = 0; turn < dealer->count; turn++) {
        for (int lane = lanes; lane < LANES; lane++)
            batch->picks[turn][lane] = batch->picks[turn][0];
        seat_hands(&batch->table, dealer->players[turn],
                   self->forms + (dealer->ranges[turn].hands - self->hands), batch->picks[turn]);
    }
    return 1;
}

static void add_categories(const sampler *self, struct batch *batch, int lanes) {
    for (int player = 0; player < self->matchup.players; player++)
        for (int lane = 0; lane < lanes; lane++) {
            pet_rank rank = rank_of_major(batch->values[player].major.lanes[lane]);
            add_to_category(batch->breakdown, player, rank - rHighCard, 1);
        }
}

/* A hand's place among all those of the deck, in lexicographic order, counted from the last. */
static int64_t hands_after(uint64_t hand, uint64_t deck) {
    int64_t after = 0;
    for (int cards = PET_HOLE_CARDS; cards; cards--, hand &= hand - 1)
        after += combinations(card_count(deck >> lowest_card(hand) >> 1), cards);
    return after;
}

/* Each lane has played one trial. */
static void add_combos(const sampler *self, struct batch *batch, int lanes) {
    const int64_t last = combinations(card_count(self->matchup.deck), PET_HOLE_CARDS) - 1;
    for (int player = 0; player < self->matchup.players; player++) {
        const struct range range = self->matchup.ranges[player];
        int turn = 0;
        while (range.size > 1 && self->dealer.players[turn] != player)
            turn++;
        for (int lane = 0; lane < lanes; lane++) {
            int64_t hand = 0;
            if (range.size > 1)
                hand = self->places[range.hands - self->hands + batch->picks[turn][lane]];
            else if (!range.size)
                hand = last -
                       hands_after(hand_in_lane(&batch->table, player, lane), self->matchup.deck);
            add_to_combo(batch->breakdown, player, hand, 1,
                         (double)batch->takings[player].chips.lanes[lane] / SAMPLE_POT);
        }
    }
}

/* Adds `deals` times `trials_per_deal` trials to the result. Returns 0 if the dealer gives up. */
static int play_run(sampler *self, struct batch *batch, int deals, int trials_per_deal,
                    sample_result *result) {
    const int players = self->matchup.players;
    uint64_t chips[MOST_PLAYERS] = {0}, trials = deals * trials_per_deal;
    for (int first = 0; first < deals; first += LANES) {
        const int lanes = deals - first < LANES ? deals - first : LANES;
        if (self->dealer.count && !deal_ranges(self, batch, first, deals, lanes))
            return 0;
        memset(batch->takings, 0, players * sizeof *batch->takings);
        for (int trial = 0; trial < trials_per_deal; trial++) {
            deal_the_rest(&batch->table, &self->matchup, &self->dealer, &self->random);
            evaluate_hands(&batch->table, players, batch->values);
            share_pots(batch->values, players, batch->takings);
            if (batch->breakdown.by == BY_CATEGORY)
                add_categories(self, batch, lanes);
        }
        if (batch->breakdown.by == BY_COMBO)
            add_combos(self, batch, lanes);
        for (int player = 0; player < players; player++) {
            chips[player] += sum_lanes(&batch->takings[player].chips, lanes);
            result->players[player].wins += sum_lanes(&batch->takings[player].wins, lanes);
            result->players[player].ties += sum_lanes(&batch->takings[player].ties, lanes);
        }
    }
    result->runs++, result->trials += trials;
    self->trials_squared += trials * trials;
    for (int player = 0; player < players; player++) {
        result->players[player].chips += chips[player];
        self->chips_by_trials[player] += chips[player] * trials;
        self->chips_squared[player] += chips[player] * chips[player];
    }
    return 1;
}

/* The sum over the runs of (chips - mean * trials)^2. The last run may be shorter than the rest. */
static double squared_errors(const sampler *self, const sample_result *result, int player) {
    const double mean = (double)result->players[player].chips / result->trials;
    const double sum = (double)self->chips_squared[player] -
                       times(2 * mean, self->chips_by_trials[player]) +
                       times(mean * mean, self->trials_squared);
    return sum > 0 ? sum : 0;
}

sample_status sampler_run(sampler *self, uint64_t trials, sample_result *result, int by,
                          const int64_t *starts, double *sums) {
    if (self->status != SAMPLE_OK)
        return self->status;
    struct batch batch;
    batch.breakdown = (struct breakdown){by, starts, sums};
    if (by != BY_NOTHING) /* the margins of its parts are those of independent trials */
        self->trials_per_deal = 1;
    set_table(&batch.table, &self->matchup, &self->dealer, &self->random);
    const uint64_t end = result->trials + trials;
    while (result->trials < end && result->trials < self->trials) {
        const uint64_t left = self->trials - result->trials;
        const int is_whole = left >= (uint64_t)self->deals_per_run * self->trials_per_deal;
        if (!play_run(self, &batch, is_whole ? self->deals_per_run : (int)left,
                      is_whole ? self->trials_per_deal : 1, result))
            return SAMPLE_DEALS_TOO_RARE;
    }
    result->trials_per_deal =
        self->dealer.count && !self->listing.count ? self->trials_per_deal : 1;
    for (int player = 0; player < self->matchup.players && result->runs > 1; player++)
        result->players[player].variance =
            squared_errors(self, result, player) * result->runs / (result->runs - 1);
    return SAMPLE_OK;
}
