/* Deals hole cards to the players whose range has several hands. Deals are independent, and each
 * is exactly as likely as the product of its weights.
 *
 * That is rejection sampling: an attempt in which two players share a card is thrown away whole.
 * Where ranges overlap heavily, nearly all would be. So the cards that collide most are tracked,
 * and proposal.h steers clear of them. planning.h chooses those cards.
 *
 * That does not help at a full table of wide Omaha ranges. There the widest players are dealt cards
 * from those that are left, and the attempt is thrown away unless their ranges have those hands. */
#pragma once
#include <string.h>

#include "proposal.h"

enum {
    LANES =
        64, /* trials that are played together: as many on every CPU, so a seed gives the same */
    ATTEMPTS = 512, /* that are made together */
    /* The dealer gives up after the first number of attempts, plus the second for each deal. */
    FREE_ATTEMPTS = 1 << 20,
    ATTEMPTS_PER_DEAL = 1 << 14,
    MOST_DRAWN_EVENLY = 2048, /* hands in a range; so at most 1 draw in 32 is spoilt */
};

struct attempt {
    uint64_t taken;
    uint64_t to_blame; /* the cards for which it was rejected, if it was */
    const struct group *group;
    uint32_t state;
};

struct dealer {
    int count, players[MOST_PLAYERS]; /* those whom it deals to, by turn */
    struct range ranges[MOST_PLAYERS];
    int drawing; /* so many turns draw from their ranges, and the later ones from the deck */
    int32_t *places[MOST_PLAYERS]; /* for those: by a hand's number, its index plus 1, or else 0 */
    uint64_t deck;                 /* without the given hands */
    struct proposal proposal;
    int64_t attempts_left;
    int overlaps_heavily; /* whether most attempts would be rejected, if no card were tracked */
    double cost;          /* of a deal. The unit is about 3 ns: see planning.h */

    struct attempt attempts[ATTEMPTS];
    uint32_t picks[MOST_PLAYERS][ATTEMPTS]; /* each hand, by its index in the range */
    /* The attempts that are neither rejected nor handed out. */
    uint16_t alive[ATTEMPTS];
    int alive_count;
};

/* Each function below does one thing for all the attempts, so that no branch depends on chance. */

static inline void draw_groups(struct dealer *dealer, int turn, uint64_t *random) {
    for (int i = 0; i < dealer->alive_count; i++) {
        struct attempt *attempt = &dealer->attempts[dealer->alive[i]];
        attempt->group = proposal_draw(&dealer->proposal, turn, attempt->state, random);
        attempt->state += attempt->group->step;
    }
}

/* A group that was drawn by a bound on its weight was drawn too often. This makes up for that. */
static inline void reject_by_bounds(struct dealer *dealer, uint64_t *random) {
    int kept = 0;
    for (int i = 0; i < dealer->alive_count; i++) {
        struct attempt *attempt = &dealer->attempts[dealer->alive[i]];
        const struct face_bounds *bounds = attempt->group->bounds;
        attempt->to_blame = bounds->cards;
        dealer->alive[kept] = dealer->alive[i];
        kept += random_fraction(random) < bounds->part_free[suits_taken(bounds, attempt->taken)];
    }
    dealer->alive_count = kept;
}

/* Draws from each group until the hand has no tracked card that is taken. The group's chance has
 * allowed for that. It takes at most 16 draws on average, since two faces make 16 hands. */
static inline void draw_from_groups(struct dealer *dealer, int turn, uint64_t *random) {
    const uint64_t *hands = dealer->ranges[turn].hands, tracked = dealer->proposal.tracking.cards;
    uint16_t again[ATTEMPTS];
    const uint16_t *waiting = dealer->alive;
    for (int count = dealer->alive_count; count; waiting = again) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int index = again[kept] = waiting[i];
            const struct attempt *attempt = &dealer->attempts[index];
            uint32_t pick = alias_draw(random, attempt->group->hands, attempt->group->size);
            dealer->picks[turn][index] = pick;
            kept += (hands[pick] & attempt->taken & tracked) != 0;
        }
        count = kept;
    }
}

static inline void reject_collisions(struct dealer *dealer, int turn) {
    int kept = 0;
    for (int i = 0; i < dealer->alive_count; i++) {
        int index = dealer->alive[kept] = dealer->alive[i];
        struct attempt *attempt = &dealer->attempts[index];
        const uint64_t hand = dealer->ranges[turn].hands[dealer->picks[turn][index]];
        attempt->to_blame = attempt->taken & hand;
        attempt->taken |= hand;
        kept += !attempt->to_blame;
    }
    dealer->alive_count = kept;
}

static inline void start_attempts(struct dealer *dealer) {
    dealer->alive_count = ATTEMPTS;
    for (int index = 0; index < ATTEMPTS; index++) {
        dealer->alive[index] = index;
        dealer->attempts[index] = (struct attempt){0};
    }
}

/* Draws in vector lanes from a range whose hands all weigh the same, with 16 random bits each. The
 * few values that would make some hands likelier than others spoil their attempt (Lemire's test).
 */
static inline void draw_evenly(uint16_t size, uint32_t *restrict picks, uint16_t *restrict spoilt,
                               uint64_t *random) {
    union {
        uint64_t words[ATTEMPTS / 4];
        uint16_t fractions[ATTEMPTS];
    } bits;
    for (int word = 0; word < ATTEMPTS / 4; word++)
        bits.words[word] = random_bits(random);
    const uint16_t surplus = (1 << 16) % size;
    for (int index = 0; index < ATTEMPTS; index++) {
        picks[index] = (uint16_t)((uint32_t)bits.fractions[index] * size >> 16);
        spoilt[index] |= (uint16_t)((uint32_t)bits.fractions[index] * size) < surplus;
    }
}

static inline int is_drawn_evenly(const struct dealer *dealer, int turn) {
    const struct group *all = dealer->proposal.turns[turn].groups.each;
    return all->size <= MOST_DRAWN_EVENLY && all->weight == all->size; /* no weight is above 1 */
}

/* Lists the attempts in which no card is dealt twice. It adds up their hands: such a card carries,
 * which leaves fewer bits than cards. `count` is the dealer's `drawing`, as a constant. */
static inline __attribute__((always_inline)) void
keep_sound_attempts(struct dealer *dealer, int count, const uint16_t *spoilt) {
    int kept = 0;
    for (int first = 0; first < ATTEMPTS; first += 64) {
        uint64_t sound = 0;
        for (int index = first + 63; index >= first; index--) {
            uint64_t sum = 0;
#pragma GCC unroll 9
            for (int turn = 0; turn < count; turn++)
                sum += dealer->ranges[turn].hands[dealer->picks[turn][index]];
            __asm__("" : "+r"(sum)); /* plain loads beat the gathers that a compiler would use */
            sound = 2 * sound + (card_count(sum) - spoilt[index] == count * PET_HOLE_CARDS);
        }
        for (; sound; sound &= sound - 1)
            dealer->alive[kept++] = first + __builtin_ctzll(sound);
    }
    dealer->alive_count = kept;
}

/* With no card tracked, it is quickest to finish every attempt before looking at any. */
static inline void attempt_untracked(struct dealer *dealer, uint64_t *random) {
    uint16_t spoilt[ATTEMPTS] = {0};
    for (int turn = 0; turn < dealer->drawing; turn++) {
        const struct group all = dealer->proposal.turns[turn].groups.each[0];
        if (is_drawn_evenly(dealer, turn))
            draw_evenly(all.size, dealer->picks[turn], spoilt, random);
        else
            for (int index = 0; index < ATTEMPTS; index++)
                dealer->picks[turn][index] = alias_draw(random, all.hands, all.size);
    }
#pragma GCC unroll 9
    for (int count = 1; count <= MOST_PLAYERS; count++)
        if (count == dealer->drawing)
            keep_sound_attempts(dealer, count, spoilt);
}

/* Every deal of the earlier turns leaves equally many cards, so this favours none of them. */
static void deal_from_deck(struct dealer *dealer, uint64_t *random) {
    int kept = 0;
    for (int i = 0; i < dealer->alive_count; i++) {
        int index = dealer->alive[kept] = dealer->alive[i], turn = 0;
        uint64_t left = dealer->deck;
        for (; turn < dealer->drawing; turn++)
            left ^= dealer->ranges[turn].hands[dealer->picks[turn][index]];
        for (; turn < dealer->count; turn++) {
            uint64_t hand = 0;
            while (card_count(hand) < PET_HOLE_CARDS)
                hand |= left & 1ull << random_below(random, FULL_DECK);
            const int32_t place = dealer->places[turn][hand_number(hand)];
            if (!place || random_fraction(random) >= dealer->ranges[turn].weights[place - 1])
                break;
            dealer->picks[turn][index] = place - 1;
            left ^= hand;
        }
        kept += turn == dealer->count;
    }
    dealer->alive_count = kept;
}

static void attempt_deals(struct dealer *dealer, uint64_t *random_state) {
    uint64_t random = *random_state; /* a copy can stay in a register */
    if (dealer->proposal.tracking.cards) {
        start_attempts(dealer);
        for (int turn = 0; turn < dealer->drawing; turn++) {
            draw_groups(dealer, turn, &random);
            if (dealer->proposal.tracking.by_face)
                reject_by_bounds(dealer, &random);
            draw_from_groups(dealer, turn, &random);
            reject_collisions(dealer, turn);
        }
    } else {
        attempt_untracked(dealer, &random);
    }
    if (dealer->drawing < dealer->count)
        deal_from_deck(dealer, &random);
    *random_state = random;
}

static inline void copy_picks(uint32_t *restrict to, const uint32_t *restrict from,
                              const uint16_t *restrict indexes, size_t count) {
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        to[i] = from[indexes[i]];
}

/* Writes a deal to each of the first `lanes` lanes. Returns 0 if the dealer gives up. */
static int dealer_deal(struct dealer *dealer, int lanes, uint32_t picks[][LANES],
                       uint64_t *random) {
    for (int done = 0; done < lanes;) {
        if (!dealer->alive_count) {
            if (dealer->attempts_left < 0)
                return 0;
            attempt_deals(dealer, random);
            dealer->attempts_left += dealer->alive_count * ATTEMPTS_PER_DEAL - ATTEMPTS;
        }
        const int count = lanes - done < dealer->alive_count ? lanes - done : dealer->alive_count;
        const uint16_t *alive = dealer->alive + (dealer->alive_count -= count);
        for (int turn = 0; turn < dealer->count; turn++)
            copy_picks(picks[turn] + done, dealer->picks[turn], alive, count);
        done += count;
    }
    return 1;
}

/* Notes who has a range of several hands, and takes the given hands out of the deck. The dealer
 * starts as all zeros. Returns 0 if no deal is possible. */
static int dealer_seat(struct dealer *dealer, const struct matchup *matchup) {
    dealer->deck = matchup->deck;
    dealer->attempts_left = FREE_ATTEMPTS;
    for (int player = 0; player < matchup->players; player++) {
        struct range range = matchup->ranges[player];
        if (range.size > 1) {
            int turn = dealer->count++; /* the narrowest range goes first */
            for (; turn && dealer->ranges[turn - 1].size > range.size; turn--) {
                dealer->players[turn] = dealer->players[turn - 1];
                dealer->ranges[turn] = dealer->ranges[turn - 1];
            }
            dealer->players[turn] = player, dealer->ranges[turn] = range;
        } else if (range.size == 1) {
            if (range.hands[0] & ~dealer->deck)
                return 0;
            dealer->deck &= ~range.hands[0];
        }
    }
    dealer->drawing = dealer->count;
    return has_enough_cards(matchup);
}

static void dealer_free(struct dealer *dealer) {
    proposal_free(&dealer->proposal);
    for (int turn = 0; turn < dealer->count; turn++)
        free(dealer->places[turn]);
}
