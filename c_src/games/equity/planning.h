/* Chooses what a dealer tracks, by trying more and more of what collides most.
 *
 * The choice affects only speed. It rests on counts and never on the clock, so that a seed always
 * gives the same trials. */
#pragma once
#include <math.h>

#include "dealer.h"
#include "sample.h"

enum {
    PILOT_ATTEMPTS = 4 * ATTEMPTS,
    MOST_SORTED = 1 << 22, /* hands, over all the plans that are tried: each sorts them anew */
    FIRST_FROM_DECK = 3,   /* earlier turns draw from their ranges, which is cheaper */
    MOST_STATES = 1 << 20, /* each takes 16 bytes for each player */
    MOST_WORK = 100000000, /* a proposal with more takes seconds to prepare */
    CACHED_WORK = 100000,  /* with less, its tables fit in a core's own cache */
    KEPT_WORK = 2 * KEPT_COLUMNS, /* with less they are all kept, as half the groups are blocked */
    /* The work grows about so many times with one more digit, which adds states and groups. */
    FACE_GROWTH = 8,
    CARD_GROWTH = 3,
};

/* A tracking, and what its trials are expected to cost. */
struct plan {
    struct tracking tracking;
    double cost;
};

/* An attempt's cost for each player. The figures are rough measurements, in units of about 3 ns. */
static double turn_cost(const struct dealer *dealer) {
    const struct proposal *proposal = &dealer->proposal;
    if (!proposal->tracking.cards) {
        int quarters = 0;
        for (int turn = 0; turn < dealer->drawing; turn++)
            quarters += is_drawn_evenly(dealer, turn) ? 1 : 4;
        return quarters / (4.0 * dealer->drawing);
    }
    double cost = proposal->work < CACHED_WORK ? 2 : proposal->work < KEPT_WORK ? 5 : 50;
    return proposal->tracking.by_face ? cost + 2 : cost;
}

static sample_status use_tracking(struct dealer *dealer, const struct tracking *tracking) {
    proposal_free(&dealer->proposal);
    dealer->alive_count = 0;
    if (!proposal_init(&dealer->proposal, dealer->ranges, dealer->drawing, dealer->deck, tracking))
        return SAMPLE_NO_MEMORY;
    return proposal_total(&dealer->proposal, 0, 0) > 0 ? SAMPLE_OK : SAMPLE_NO_DEAL;
}

/* Makes some attempts, and returns the part of them that was accepted. `worst` becomes the
 * untracked card that was to blame most often, or -1 if none was. */
static double run_pilot(struct dealer *dealer, uint64_t *random, int *worst) {
    int accepted = 0, blame[FULL_DECK] = {0}, most = 0;
    for (int done = 0; done < PILOT_ATTEMPTS; done += ATTEMPTS) {
        attempt_deals(dealer, random);
        accepted += dealer->alive_count;
        if (!dealer->proposal.tracking.cards) { /* then the attempts have not noted the blame */
            start_attempts(dealer);
            for (int turn = 0; turn < dealer->drawing; turn++)
                reject_collisions(dealer, turn);
        }
        for (int index = 0; index < ATTEMPTS; index++)
            for (uint64_t rest = dealer->attempts[index].to_blame; rest; rest &= rest - 1)
                blame[lowest_card(rest)]++;
    }
    *worst = -1;
    for (int card = 0; card < FULL_DECK; card++)
        if (blame[card] > most && !dealer->proposal.tracking.places[card]) {
            most = blame[card];
            *worst = card;
        }
    return (double)accepted / PILOT_ATTEMPTS;
}

/* Tracks one more card or face at a time, for as long as that might beat the best plan. */
static sample_status improve_plan(struct plan *best, struct dealer *dealer, int by_face,
                                  double trials, uint64_t *random) {
    int64_t hands = 0, sorted = 0;
    for (int turn = 0; turn < dealer->drawing; turn++)
        hands += dealer->ranges[turn].size;
    for (struct tracking tracking = track_nothing(by_face); tracking.states <= MOST_STATES;) {
        sample_status status = use_tracking(dealer, &tracking);
        if (status != SAMPLE_OK)
            return status;
        int worst;
        double accepted = run_pilot(dealer, random, &worst);
        double cost = trials * dealer->drawing * turn_cost(dealer);
        if (!tracking.cards)
            dealer->overlaps_heavily = accepted < 1.0 / 3;
        /* Among plans whose pilots accepted nothing, the last is taken. */
        if (cost / accepted <= best->cost)
            *best = (struct plan){tracking, cost / accepted};

        /* The next plan is prepared once to try it and once to use it. At best it then accepts
         * every attempt, each somewhat dearer than now, and at least as dear as any tracking. */
        double work = dealer->proposal.work * (by_face ? FACE_GROWTH : CARD_GROWTH);
        double pilot = PILOT_ATTEMPTS * dealer->drawing;
        double least = fmax(1.5 * cost, trials * dealer->drawing * (by_face ? 4 : 2));
        if (worst < 0 || work > MOST_WORK || best->cost <= 2 * (work + pilot) + least)
            break;
        if ((sorted += hands) > MOST_SORTED)
            break;
        track(&tracking, worst);
    }
    return SAMPLE_OK;
}

/* A hand from the deck is in the range as often as the range is wide. One from the range is free
 * more rarely with each turn. Each late turn takes the likelier way. Returns 0 if memory ran out.
 */
static int choose_turns_from_deck(struct dealer *dealer) {
    const int cards = card_count(dealer->deck);
    for (int turn = dealer->count - 1; turn >= FIRST_FROM_DECK && PET_HOLE_CARDS > 2; turn--) {
        const struct range range = dealer->ranges[turn];
        double weight = 0;
        for (int i = 0; i < range.size; i++)
            weight += range.weights[i];
        if (weight < combinations(cards - PET_HOLE_CARDS * turn, PET_HOLE_CARDS))
            break;
        int32_t *places = calloc(combinations(FULL_DECK, PET_HOLE_CARDS), sizeof *places);
        if (!(dealer->places[turn] = places))
            return 0;
        for (int i = 0; i < range.size; i++)
            places[hand_number(range.hands[i])] = i + 1;
        dealer->drawing = turn;
    }
    return 1;
}

/* The dealer is seated. Each range has only hands from its deck, and its largest weight is 1. It
 * must be freed whatever this returns. */
static sample_status dealer_plan(struct dealer *dealer, uint64_t trials, uint64_t *random) {
    if (!choose_turns_from_deck(dealer))
        return SAMPLE_NO_MEMORY;

    /* Faces are tried first, in the variants that allow it, and then single cards. */
    struct plan best = {track_nothing(0), INFINITY};
    for (int by_face = PET_HOLE_CARDS == 2; by_face >= 0 && dealer->drawing > 1; by_face--) {
        sample_status status = improve_plan(&best, dealer, by_face, trials, random);
        if (status != SAMPLE_OK)
            return status;
    }
    dealer->cost = best.cost / trials;
    return use_tracking(dealer, &best.tracking);
}
