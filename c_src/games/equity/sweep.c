/* Exact equity of two Omaha ranges, in a time that grows with their sum and not their product.
 *
 * On each board, the hands are sorted by strength and swept from the weakest up. A hand beats all
 * that came before it, except that it cannot meet those with which it shares a card. So for every
 * set of cards, the sweep keeps the weight of the earlier hands that hold it. By inclusion and
 * exclusion, the weight that a hand beats is then
 *
 *     all, less those with each of its cards, plus those with each two of them, and so on.
 *
 * The two ranges are swept together, as the two lanes of a vector. Their weights are in fixed
 * point, so that these sums cancel exactly. */
#include "sweep.h"

#include <math.h>
#include <stdlib.h>

#include "breakdown.h"
#include "matchup.h"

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
typedef double amounts __attribute__((vector_size(16)));

/* A hand of either range. It has no weight in a range that lacks it. */
struct hand {
    fixed weights;
    uint8_t cards[PET_HOLE_CARDS];
};

/* A hand that the board leaves, with what it is sorted by. */
struct entry {
    uint32_t hand;
    uint16_t key, low;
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
    fixed *held; /* by set: the weight of the hands so far that hold it */

    uint16_t *highs, *lows;
    struct entry *live, *sorted, *spare;
    amounts *below;    /* for each entry with one key: the weight of those that it beats */
    amounts *quarters; /* by hand: the weight of its opponents, times the quarters that it takes */
};

/* ---- The sweep ---- */

/* Sets are numbered by size, and then in colexicographic order. */
OMA_INLINE uint32_t first_of_size(int size) {
    return (size > 0) + (size > 1) * VEC_CHOOSE_1(FULL_DECK) +
           (size > 2) * VEC_CHOOSE_2(FULL_DECK) + (size > 3) * VEC_CHOOSE_3(FULL_DECK) +
           (size > 4) * VEC_CHOOSE_4(FULL_DECK);
}

/* Where in `held` each subset of a hand is, but for the whole of it. Bit n of an index stands for
 * card n. Counting in bytes saves a shift for each. */
OMA_INLINE void find_subsets(const sweeper *self, const struct hand *hand, fixed **subsets) {
    char *within_size[SUBSETS] = {(char *)self->held};
    subsets[0] = self->held;
#pragma GCC unroll 32
    for (int subset = 1; subset < SUBSETS - 1; subset++) {
        const int last = 31 - __builtin_clz(subset), size = card_count(subset);
        within_size[subset] =
            within_size[subset ^ 1 << last] + self->terms[size - 1][hand->cards[last]];
        subsets[subset] = (fixed *)within_size[subset] + first_of_size(size);
    }
}

OMA_INLINE void add_hand(sweeper *self, const struct hand *hand) {
    fixed *subsets[SUBSETS];
    const fixed own = hand->weights;
    find_subsets(self, hand, subsets);
#pragma GCC unroll 32
    for (int subset = 0; subset < SUBSETS - 1; subset++)
        *subsets[subset] += own;
}

/* For each player with this hand, the weight of the other's hands so far that it can meet.
 * `is_added` says whether the hand itself is among them. */
OMA_INLINE amounts opponents(const sweeper *self, const struct hand *hand, int is_added) {
    fixed *subsets[SUBSETS],
        sums[2] = {0}; /* of the sets with an even and an odd number of cards */
    find_subsets(self, hand, subsets);
#pragma GCC unroll 32
    for (int subset = 0; subset < SUBSETS - 1; subset++)
        sums[card_count(subset) % 2] += *subsets[subset];
    if (is_added)
        sums[PET_HOLE_CARDS % 2] += hand->weights;
    const fixed free = sums[0] - sums[1];
    return (amounts){free[1], free[0]};
}

OMA_INLINE amounts own_weights(const struct hand *hand) {
    return (amounts){hand->weights[0], hand->weights[1]};
}

/* An entry's hand. Sorted entries jump about in the hands, so a later one is fetched meanwhile. */
OMA_INLINE const struct hand *hand_of(const sweeper *self, const struct entry *entry) {
    __builtin_prefetch(&self->hands[entry[LOOK_AHEAD].hand]);
    return &self->hands[entry->hand];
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
            const amounts below = opponents(self, hand_of(self, next), 0);
            beaten += own_weights(&self->hands[next->hand]) * below;
            if (quarters)
                self->below[next - entries] = below;
        }
        for (const struct entry *each = entries; each < next; each++)
            if (each->low < added_below)
                add_hand(self, hand_of(self, each));
        for (const struct entry *each = entries; quarters && each < next; each++) {
            const amounts up_to = opponents(self, hand_of(self, each), 1);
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

/* The weight of all the deals, once every hand has been added. It is the same sum, but over sets.
 */
static double weigh_deals(const sweeper *self, size_t count) {
    __int128 total = 0;
    for (int size = 0; size < PET_HOLE_CARDS; size++)
        for (uint32_t set = first_of_size(size); set < first_of_size(size + 1); set++)
            total += (__int128)self->held[set][0] *
                     (size % 2 ? -self->held[set][1] : self->held[set][1]);
    for (size_t i = 0; i < count; i++) {
        const fixed own = self->hands[self->live[i].hand].weights;
        total += (__int128)own[0] * (PET_HOLE_CARDS % 2 ? -own[1] : own[1]);
    }
    return total;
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

/* ---- One board ---- */

/* Lists the hands that the board leaves, with their classes. Returns how many there are. */
static size_t list_live(sweeper *self, uint64_t board) {
    oma_bytes places[PET_CARDS];
    uint64_t rest = board;
    for (int place = 0; place < FULL_BOARD; place++, rest &= rest - 1)
        places[place] = (oma_bytes){0} + (uint8_t)lowest_card(rest);
    for (size_t first = 0; first < self->padded; first += OMA_STEP) {
        for (int place = 0; place < PET_HOLE_CARDS; place++)
            memcpy(&places[FULL_BOARD + place], self->columns + place * self->padded + first,
                   OMA_STEP);
        oma_words highs[2], lows[2];
        oma_high_classes(places, highs);
        oma_low_classes(places, lows);
        for (int half = 0; half < 2; half++) {
            oma_store_half(self->highs + first, half, highs[half]);
            if (HAS_LOW)
                oma_store_half(self->lows + first, half, lows[half]);
        }
    }
    size_t count = 0;
    for (size_t hand = 0; hand < self->count; hand++) {
        self->live[count] = (struct entry){hand, self->highs[hand], HAS_LOW ? self->lows[hand] : 0};
        count += !(self->sets[hand] & board);
    }
    return count;
}

/* A counting sort, from `live` to `sorted`. */
static void sort_by_key(sweeper *self, size_t count) {
    uint32_t starts[KEYS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[self->live[i].key + 1]++;
    for (int key = 0; key < KEYS; key++)
        starts[key + 1] += starts[key];
    for (size_t i = 0; i < count; i++)
        self->sorted[starts[self->live[i].key]++] = self->live[i];
}

/* Every hand has been added, and `sorted` is in order of high. */
static void add_categories(sweeper *self, size_t count, struct breakdown breakdown) {
    const double unit = self->unit[0] * self->unit[1];
    int rank = 0;
    for (const struct entry *entry = self->sorted; entry < self->sorted + count; entry++) {
        const amounts met = opponents(self, hand_of(self, entry), 1);
        /* The table is for ordinals, and those of straights start at VEC_LOWEST_TOP. */
        while (rank < VEC_IS_STRAIGHT_FLUSH &&
               entry->key > vec_classes_below[rank + 1] + (rank % 4 == 3) * VEC_LOWEST_TOP)
            rank++;
        const amounts cases = own_weights(&self->hands[entry->hand]) * met * unit;
        for (int player = 0; player < 2; player++)
            add_to_category(breakdown, player, rank, cases[player]);
    }
}

static void count_board(sweeper *self, uint64_t board, struct breakdown breakdown,
                        sweep_result *result) {
    const size_t count = list_live(self, board);
    int least_low = KEYS, most_low = 0;
    for (size_t i = 0; HAS_LOW && i < count; i++) {
        const int low = self->live[i].low;
        least_low = low && low < least_low ? low : least_low;
        most_low = low > most_low ? low : most_low;
    }
    const double quarters = breakdown.by != BY_COMBO ? 0 : most_low ? 2 : 4;
    sort_by_key(self, count);
    amounts wins = sweep_all(self, count, quarters), halves_won = wins + wins;
    const double cases = weigh_deals(self, count);
    if (breakdown.by == BY_CATEGORY)
        add_categories(self, count, breakdown);

    if (most_low) {
        /* To scoop is to have the better high, against no low or against a worse one. */
        halves_won = wins;
        wins = sweep(self, self->sorted, count, 1, 0, 0);
        size_t with_low = 0;
        for (size_t i = 0; i < count; i++) {
            self->sorted[with_low] = self->sorted[i];
            with_low += self->sorted[i].low != 0;
        }
        wins += sweep_scoops(self, self->sorted, with_low, least_low, most_low);

        /* The other half goes to the better low, or with none to the better high. */
        for (size_t i = 0; i < count; i++)
            self->live[i].key =
                self->live[i].low ? FIRST_LOW + self->live[i].low : self->live[i].key;
        sort_by_key(self, count);
        halves_won += sweep_all(self, count, quarters);
    }
    const double unit = self->unit[0] * self->unit[1];
    result->cases += cases * unit;
    for (int player = 0; player < 2; player++) {
        result->wins[player] += wins[player] * unit;
        result->quarters[player] +=
            (2 * cases + halves_won[player] - halves_won[1 - player]) * unit;
    }
}

/* ---- The interface ---- */

/* The set of so many cards of the deck that has this number in colexicographic order. */
static uint64_t numbered_cards(uint64_t deck, int size, int64_t number) {
    uint64_t cards = 0;
    for (int card = FULL_DECK - 1; size; card--) {
        const int64_t lower = combinations(card_count(deck & ((1ull << card) - 1)), size);
        if (deck >> card & 1 && lower <= number)
            cards |= 1ull << card, number -= lower, size--;
    }
    return cards;
}

/* Every deal meets equally many `boards`, so a hand's cases need no sweep of each. */
static void add_combos(sweeper *self, double boards, struct breakdown breakdown) {
    forget_hands(self);
    for (size_t hand = 0; boards && hand < self->count; hand++)
        add_hand(self, &self->hands[hand]);
    for (size_t hand = 0; hand < self->count; hand++) {
        const amounts weight = own_weights(&self->hands[hand]) * (self->unit[0] * self->unit[1]);
        const amounts cases =
            boards ? weight * opponents(self, &self->hands[hand], 1) * boards : (amounts){0};
        const amounts pots = weight * self->quarters[hand] / 4;
        for (int player = 0; player < 2; player++)
            if (self->places[hand][player] != NO_PLACE)
                add_to_combo(breakdown, player, self->places[hand][player], cases[player],
                             pots[player]);
        self->quarters[hand] = (amounts){0};
    }
}

sweep_result sweep_boards(sweeper *self, int64_t first, int64_t end, int by, const int64_t *starts,
                          double *sums) {
    const struct breakdown breakdown = {by, starts, sums};
    const int missing = FULL_BOARD - card_count(self->board);
    sweep_result result = {0};
    for (int64_t number = first; number < end; number++)
        count_board(self, self->board | numbered_cards(self->deck, missing, number), breakdown,
                    &result);
    if (by == BY_COMBO)
        add_combos(self,
                   first ? 0 : combinations(card_count(self->deck) - 2 * PET_HOLE_CARDS, missing),
                   breakdown);
    return result;
}

/* Lists the hands of both ranges, each once, in colexicographic order. Returns 0 if it cannot. */
static int merge_ranges(sweeper *self, const struct range ranges[2]) {
    const size_t every = combinations(FULL_DECK, PET_HOLE_CARDS);
    int32_t (*by_number)[2] = malloc(every * sizeof *by_number);
    if (!by_number)
        return 0;
    memset(by_number, NO_PLACE, every * sizeof *by_number);
    for (int player = 0; player < 2; player++) {
        double total = 0;
        for (int i = 0; i < ranges[player].size; i++) {
            by_number[hand_number(ranges[player].hands[i])][player] = i;
            total += ranges[player].weights[i];
        }
        /* Even the sum over all of a hand's even subsets stays below 2^63. */
        self->unit[player] = ldexp(1, ilogb(total) + PET_HOLE_CARDS - 62);
    }
    for (size_t number = 0; number < every; number++) {
        for (int player = 0; player < 2; player++) {
            const int32_t place = by_number[number][player];
            if (place == NO_PLACE)
                continue;
            self->hands[self->count].weights[player] =
                llrint(ranges[player].weights[place] / self->unit[player]);
            self->sets[self->count] = ranges[player].hands[place];
        }
        memcpy(self->places[self->count], by_number[number], sizeof *by_number);
        self->count += self->sets[self->count] != 0;
    }
    free(by_number);
    return 1;
}

sweeper *sweeper_new(const int *sizes, const uint64_t *hands, const double *weights, uint64_t board,
                     uint64_t dead) {
    const struct matchup matchup = matchup_of(2, sizes, hands, weights, board, dead);
    sweeper *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->board = board, self->deck = matchup.deck;
    for (int size = 0; size < PET_HOLE_CARDS; size++)
        for (int card = 0; card < FULL_DECK; card++)
            self->terms[size][card] = combinations(card, size + 1) * sizeof(fixed);
    const size_t room = (size_t)sizes[0] + sizes[1] + OMA_STEP + LOOK_AHEAD;
#define ALLOCATE(field, count) (self->field = calloc(count, sizeof *self->field))
    if (!(ALLOCATE(hands, room) && ALLOCATE(sets, room) && ALLOCATE(places, room) &&
          ALLOCATE(columns, PET_HOLE_CARDS * room) && ALLOCATE(highs, room) &&
          ALLOCATE(lows, room) && ALLOCATE(live, room) && ALLOCATE(sorted, room) &&
          ALLOCATE(spare, room) && ALLOCATE(below, room) && ALLOCATE(quarters, room) &&
          ALLOCATE(held, first_of_size(PET_HOLE_CARDS)) && merge_ranges(self, matchup.ranges))) {
        sweeper_free(self);
        return NULL;
    }
    self->padded = (self->count + OMA_STEP - 1) / OMA_STEP * OMA_STEP;
    for (size_t hand = 0; hand < self->count; hand++) {
        uint64_t rest = self->sets[hand];
        for (int place = 0; place < PET_HOLE_CARDS; place++, rest &= rest - 1)
            self->columns[place * self->padded + hand] = self->hands[hand].cards[place] =
                lowest_card(rest);
    }
    return self;
}

void sweeper_free(sweeper *self) {
    void *arrays[] = {self->hands,    self->sets, self->places, self->columns, self->highs,
                      self->lows,     self->live, self->sorted, self->spare,   self->below,
                      self->quarters, self->held, self};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
}
