/* All the deals from the ranges, where there are few, and a stratified sample of them.
 *
 * The deals lie along a line, each as long as its weight. A run of n deals cuts the line into n
 * equal slots, and takes a random point in each. That is unbiased, rejects nothing, and takes away
 * nearly all the variance that comes from the deal. */
#pragma once
#include "dealer.h"
#include "sample.h"

enum { MOST_LISTED = 1 << 15 };
#define LINE (1ull << 62)

struct listing {
    int count, turns;
    uint32_t *picks; /* for each deal and turn, the hand's index in its range */
    union {
        double weight; /* while the deals are being listed */
        uint64_t end;
    } *places;
    double lightest; /* the least share of the line that a deal has */
    int last;        /* the deal of the last slot */
    int room;        /* for deals */
    int64_t steps;   /* that the search may still take */
};

/* Returns 0 if the deals are too many, or too hard to find. */
static int list_from(struct listing *listing, const struct dealer *dealer, int turn, uint64_t taken,
                     double weight, uint32_t *picks) {
    if (turn == dealer->count) {
        if (listing->count == listing->room)
            return 0;
        memcpy(listing->picks + listing->count * turn, picks, turn * sizeof *picks);
        listing->places[listing->count++].weight = weight;
        return 1;
    }
    const struct range range = dealer->ranges[turn];
    if ((listing->steps -= range.size) < 0)
        return 0;
    for (picks[turn] = 0; picks[turn] < (uint32_t)range.size; picks[turn]++) {
        const uint64_t hand = range.hands[picks[turn]];
        if (!(hand & taken) && !list_from(listing, dealer, turn + 1, taken | hand,
                                          weight * range.weights[picks[turn]], picks))
            return 0;
    }
    return 1;
}

/* The listing starts as all zeros. Its count stays 0 unless listing costs little beside so many
 * trials. It must be freed whatever this returns. */
static sample_status list_deals(struct listing *listing, const struct dealer *dealer,
                                uint64_t trials) {
    if (!dealer->count)
        return SAMPLE_OK;
    listing->turns = dealer->count;
    listing->room = trials / 32 < MOST_LISTED ? trials / 32 + 1 : (uint64_t)MOST_LISTED;
    listing->steps = 16 * listing->room;
    listing->picks = malloc(listing->room * dealer->count * sizeof *listing->picks);
    listing->places = malloc(listing->room * sizeof *listing->places);
    if (!listing->picks || !listing->places)
        return SAMPLE_NO_MEMORY;
    uint32_t picks[MOST_PLAYERS];
    if (!list_from(listing, dealer, 0, 0, 1, picks)) {
        listing->count = 0;
        return SAMPLE_OK;
    }
    double total = 0, so_far = 0;
    for (int deal = 0; deal < listing->count; deal++)
        total += listing->places[deal].weight;
    listing->lightest = 1;
    for (int deal = 0; deal < listing->count; deal++) {
        const double share = listing->places[deal].weight / total;
        listing->lightest = share < listing->lightest ? share : listing->lightest;
        so_far += listing->places[deal].weight;
        listing->places[deal].end = so_far / total * LINE; /* the last is LINE itself */
    }
    return listing->count ? SAMPLE_OK : SAMPLE_NO_DEAL;
}

static void listing_free(struct listing *listing) {
    free(listing->picks);
    free(listing->places);
}

/* The deals of `lanes` slots from `first` on, of so many `slots`. A run takes them in order. */
static void listing_deal(struct listing *listing, int first, int lanes, int slots,
                         uint32_t picks[][LANES], uint64_t *random_state) {
    const uint64_t slot = LINE / slots;
    uint64_t random = *random_state;
    int deals[LANES], deal = first ? listing->last : 0;
    for (int lane = 0; lane < lanes; lane++) {
        const uint64_t point = (first + lane) * slot +
                               (uint64_t)((unsigned __int128)random_bits(&random) * slot >> 64);
        /* A search that the CPU predicts, if there are many slots or many deals to each. */
        while (deal + 8 < listing->count && listing->places[deal + 7].end <= point)
            deal += 8;
        while (listing->places[deal].end <= point)
            deal++;
        deals[lane] = deal * listing->turns;
    }
    for (int turn = 0; turn < listing->turns; turn++)
        for (int lane = 0; lane < lanes; lane++)
            picks[turn][lane] = listing->picks[deals[lane] + turn];
    listing->last = deal, *random_state = random;
}
