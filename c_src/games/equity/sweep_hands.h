/* Who beats whom in two Omaha ranges, in a time that grows with their sum and not their product.
 *
 * On each board, the hands are sorted by strength and swept from the weakest up. A hand beats all
 * that came before it, except that it cannot meet those with which it shares a card. So for every
 * set of cards, the sweep keeps the weight of the earlier hands that hold it. By inclusion and
 * exclusion, the weight that a hand beats is then
 *
 *     all, less those with each of its cards, plus those with each two of them, and so on.
 *
 * Boards that differ only in the river's suit mostly rank all hands alike, and then share a sweep.
 * Two hands meet on as many of them as there are, less the rivers that each holds. So the sweep
 * also keeps each weight times the rivers that its hand holds.
 *
 * The two ranges are swept together, in the lanes of one vector. Their weights are in fixed
 * point, so that these sums cancel exactly. */
#pragma once
#include "matchup.h"
#include "sweep.h"

#define PET_CARDS (5 + PET_HOLE_CARDS)
#include "../../evaluators/oma/classes.h"

enum {
    SUBSETS = 1 << PET_HOLE_CARDS,
    FIRST_LOW = VEC_CLASSES + 1, /* as a key, any low comes after every high hand */
    KEYS = FIRST_LOW + VEC_CHOOSE_5(8) + 1,
    NO_PLACE = -1,
    LOOK_AHEAD = 16, /* entries; every array has more than that to spare */
};

typedef int64_t fixed __attribute__((vector_size(16)));
/* The two ranges' weights, and then those times how many of the rivers each hand takes. */
typedef int64_t moments __attribute__((vector_size(32)));
typedef double amounts __attribute__((vector_size(16)));

/* A hand of either range. It has no weight in a range that lacks it. */
struct hand {
    fixed weights;
    uint8_t cards[PET_HOLE_CARDS];
};

/* A hand that the board leaves, with what it is sorted by. */
struct entry {
    uint32_t hand;
    uint16_t key;
    uint8_t low, rivers; /* the second is how many of those it holds */
};

struct sweeper {
    uint64_t board, deck;
    size_t count, padded; /* the hands, and as many as fill whole vectors */
    struct hand *hands;
    uint64_t *sets;
    int32_t (*places)[2]; /* each hand's index in each range */
    uint8_t *columns;     /* each hand's first card, then each hand's second, and so on */
    double unit[2];       /* what a weight of 1 in fixed point stands for */

    /* A set's number is a sum of terms, one for each card by its place in the set. These are
     * the terms times the size of an element of `held`. */
    size_t terms[PET_HOLE_CARDS][FULL_DECK];
    int rivers;    /* how many are being swept together */
    moments *held; /* by set: the weight of the hands so far that hold it */

    uint16_t *highs, *lows;
    struct entry *live, *sorted, *spare;
    amounts *below;    /* for each entry with one key: the weight of those that it beats */
    amounts *quarters; /* by hand: the weight of its opponents, times the quarters that it takes */
};

/* Sets are numbered by size, and then in colexicographic order. */
OMA_INLINE uint32_t first_of_size(int size) {
    return (size > 0) + (size > 1) * VEC_CHOOSE_1(FULL_DECK) +
           (size > 2) * VEC_CHOOSE_2(FULL_DECK) + (size > 3) * VEC_CHOOSE_3(FULL_DECK) +
           (size > 4) * VEC_CHOOSE_4(FULL_DECK);
}

/* Where in `held` each subset of a hand is, but for the whole of it. Bit n of an index stands for
 * card n. Counting in bytes saves a shift for each. */
OMA_INLINE void find_subsets(const sweeper *self, const struct hand *hand, moments **subsets) {
    char *within_size[SUBSETS] = {(char *)self->held};
    subsets[0] = self->held;
#pragma GCC unroll 32
    for (int subset = 1; subset < SUBSETS - 1; subset++) {
        const int last = 31 - __builtin_clz(subset), size = card_count(subset);
        within_size[subset] =
            within_size[subset ^ 1 << last] + self->terms[size - 1][hand->cards[last]];
        subsets[subset] = (moments *)within_size[subset] + first_of_size(size);
    }
}

OMA_INLINE amounts own_weights(const struct hand *hand) {
    return (amounts){hand->weights[0], hand->weights[1]};
}

/* An entry's hand. Sorted entries jump about in the hands, so a later one is fetched meanwhile. */
OMA_INLINE const struct hand *hand_of(const sweeper *self, const struct entry *entry) {
    __builtin_prefetch(&self->hands[entry[LOOK_AHEAD].hand]);
    return &self->hands[entry->hand];
}

#define MOMENTS_OF(weights, rivers)                                                                \
    ((moments){weights[0], weights[1], weights[0] * (rivers), weights[1] * (rivers)})

OMA_INLINE void add_hand(sweeper *self, const struct entry *entry) {
    const struct hand *hand = hand_of(self, entry);
    const moments own = MOMENTS_OF(hand->weights, entry->rivers);
    moments *subsets[SUBSETS];
    find_subsets(self, hand, subsets);
#pragma GCC unroll 32
    for (int subset = 0; subset < SUBSETS - 1; subset++)
        *subsets[subset] += own;
}

/* For each player with this hand, the weight of the other's hands so far that it can meet, each
 * times the rivers that neither holds. `is_added` says whether the hand itself is among them. */
OMA_INLINE amounts opponents(const sweeper *self, const struct entry *entry, int is_added) {
    const struct hand *hand = hand_of(self, entry);
    moments *subsets[SUBSETS], by_parity[2] = {0};
    find_subsets(self, hand, subsets);
#pragma GCC unroll 32
    for (int subset = 0; subset < SUBSETS - 1; subset++)
        by_parity[card_count(subset) % 2] += *subsets[subset];
    if (is_added)
        by_parity[PET_HOLE_CARDS % 2] += MOMENTS_OF(hand->weights, entry->rivers);
    const moments met = by_parity[0] - by_parity[1];
    const int left = self->rivers - entry->rivers;
    return (amounts){met[1] * left - met[3], met[0] * left - met[2]};
}

static void forget_hands(sweeper *self) {
    memset(self->held, 0, first_of_size(PET_HOLE_CARDS) * sizeof *self->held);
}

/* Sweeps entries that are sorted by key. Those with a low below `added_below` are added, and those
 * with a low from `asked_from` on are asked whom they beat. Returns the weight of those pairs.
 *
 * With `quarters`, each hand is also given so many quarters of a pot for a win, and half for a tie.
 */
OMA_INLINE amounts sweep(sweeper *self, const struct entry *entries, size_t count, int added_below,
                         int asked_from, double quarters) {
    amounts beaten = {0};
    forget_hands(self);
    for (const struct entry *end = entries + count, *next; entries < end; entries = next) {
        for (next = entries; next < end && next->key == entries->key; next++) {
            if (next->low < asked_from)
                continue;
            const amounts below = opponents(self, next, 0);
            beaten += own_weights(&self->hands[next->hand]) * below;
            if (quarters)
                self->below[next - entries] = below;
        }
        for (const struct entry *each = entries; each < next; each++)
            if (each->low < added_below)
                add_hand(self, each);
        for (const struct entry *each = entries; quarters && each < next; each++) {
            const amounts up_to = opponents(self, each, 1);
            __builtin_prefetch(&self->quarters[each[LOOK_AHEAD].hand]);
            self->quarters[each->hand] += (self->below[each - entries] + up_to) * (quarters / 2);
        }
    }
    return beaten;
}

static amounts sweep_all(sweeper *self, size_t count, double quarters) {
    return quarters ? sweep(self, self->sorted, count, KEYS, 0, quarters)
                    : sweep(self, self->sorted, count, KEYS, 0, 0);
}

/* The cases in which both hands hold a set of cards, from that set's moments. */
static __int128 cases_with(const moments *held, int rivers) {
    const moments m = *held;
    return (__int128)m[0] * (m[1] * rivers - m[3]) - (__int128)m[2] * m[1];
}

/* All the cases, once every hand has been added. It is the same sum, but over sets. */
static double count_all(const sweeper *self, size_t count) {
    __int128 by_parity[2] = {0};
    for (int size = 0; size < PET_HOLE_CARDS; size++)
        for (uint32_t set = first_of_size(size); set < first_of_size(size + 1); set++)
            by_parity[size % 2] += cases_with(&self->held[set], self->rivers);
    for (const struct entry *entry = self->live; entry < self->live + count; entry++) {
        const moments own = MOMENTS_OF(self->hands[entry->hand].weights, entry->rivers);
        by_parity[PET_HOLE_CARDS % 2] += cases_with(&own, self->rivers);
    }
    return by_parity[0] - by_parity[1];
}

/* The pairs in which one hand has both the better high and the better low, among entries that have
 * lows from `least` to `most` and are sorted by high. Each pair is found where a cut parts them. */
static amounts sweep_scoops(sweeper *self, struct entry *entries, size_t count, int least,
                            int most) {
    if (least >= most)
        return (amounts){0};
    const int cut = (least + most + 1) / 2;
    const amounts found = sweep(self, entries, count, cut, cut, 0);
    size_t worse = 0, better = 0;
    int most_of_worse = least, least_of_better = most;
    for (size_t i = 0; i < count; i++) {
        const struct entry entry = entries[worse] = self->spare[better] = entries[i];
        const int is_worse = entry.low < cut;
        worse += is_worse, better += !is_worse;
        most_of_worse = is_worse && entry.low > most_of_worse ? entry.low : most_of_worse;
        least_of_better = !is_worse && entry.low < least_of_better ? entry.low : least_of_better;
    }
    memcpy(entries + worse, self->spare, better * sizeof *entries);
    return found + sweep_scoops(self, entries, worse, least, most_of_worse) +
           sweep_scoops(self, entries + worse, better, least_of_better, most);
}
