/* Exact equity of two Omaha ranges: on each board, classify the hands, sort them, and sweep them.
 * sweep_hands.h explains the sweep, so read that first. */
#include <math.h>
#include <stdlib.h>

#include "breakdown.h"
#include "sweep_hands.h"

/* ---- One board ---- */

/* Four cards, and one or more rivers that make the same hands with them. */
struct boards {
    uint64_t turn, rivers;
};

/* Lists the hands that leave one of the boards, with their classes. Returns how many there are. */
static size_t list_live(sweeper *self, struct boards boards) {
    oma_bytes places[PET_CARDS];
    uint64_t rest = boards.turn | (boards.rivers & -boards.rivers);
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
        const int rivers = card_count(self->sets[hand] & boards.rivers);
        self->live[count] =
            (struct entry){hand, self->highs[hand], HAS_LOW ? self->lows[hand] : 0, rivers};
        count += !(self->sets[hand] & boards.turn) & (rivers < self->rivers);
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
        const amounts met = opponents(self, entry, 1);
        /* The table is for ordinals, and those of straights start at VEC_LOWEST_TOP. */
        while (rank < VEC_IS_STRAIGHT_FLUSH &&
               entry->key > vec_classes_below[rank + 1] + (rank % 4 == 3) * VEC_LOWEST_TOP)
            rank++;
        const amounts cases = own_weights(&self->hands[entry->hand]) * met * unit;
        for (int player = 0; player < 2; player++)
            add_to_category(breakdown, player, rank, cases[player]);
    }
}

static void count_boards(sweeper *self, struct boards boards, struct breakdown breakdown,
                         sweep_result *result) {
    self->rivers = card_count(boards.rivers);
    const size_t count = list_live(self, boards);
    int least_low = KEYS, most_low = 0;
    for (size_t i = 0; HAS_LOW && i < count; i++) {
        const int low = self->live[i].low;
        least_low = low && low < least_low ? low : least_low;
        most_low = low > most_low ? low : most_low;
    }
    const double quarters = breakdown.by != BY_COMBO ? 0 : most_low ? 2 : 4;
    sort_by_key(self, count);
    amounts wins = sweep_all(self, count, quarters), halves_won = wins + wins;
    const double cases = count_all(self, count);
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

/* The boards that are counted with the one of this number, or no rivers if that is not their first.
 *
 * Boards are numbered in colexicographic order of their missing cards, and cards by face and then
 * by suit. The lowest of those is taken for the river. Other suits of its face do just as well,
 * unless they could make a flush. */
static struct boards numbered_boards(const sweeper *self, int64_t number) {
    int missing = FULL_BOARD - card_count(self->board);
    if (!missing)
        return (struct boards){self->board & (self->board - 1), self->board & -self->board};
    uint64_t turn = self->board, lower = self->deck, choices = lower, river = 0;
    for (int place = FULL_DECK - 1; !river; place--) {
        const uint64_t card = self->deck & 1ull << (place % 4 * 13 + place / 4);
        const int64_t before = combinations(card_count(lower &= ~card), missing);
        if (!card || before > number)
            continue;
        number -= before;
        if (--missing)
            turn |= card, choices = lower;
        else
            river = card;
    }
    uint64_t alike = choices & ALL_TWOS << lowest_card(river) % 13;
    for (int suit = 0; suit < 4; suit++)
        if (card_count(turn & ALL_CLUBS << 13 * suit) >= 2)
            alike &= ~(ALL_CLUBS << 13 * suit);
    return (struct boards){turn, !(alike & river) ? river : alike & (river - 1) ? 0 : alike};
}

/* Every deal meets equally many `boards`, so a hand's cases need no sweep of each. */
static void add_combos(sweeper *self, double boards, struct breakdown breakdown) {
    forget_hands(self);
    self->rivers = 1;
    for (size_t hand = 0; hand < self->count; hand++)
        self->live[hand] = (struct entry){.hand = hand};
    for (size_t hand = 0; boards && hand < self->count; hand++)
        add_hand(self, &self->live[hand]);
    for (size_t hand = 0; hand < self->count; hand++) {
        const amounts weight = own_weights(&self->hands[hand]) * (self->unit[0] * self->unit[1]);
        const amounts cases =
            boards ? weight * opponents(self, &self->live[hand], 1) * boards : (amounts){0};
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
    for (int64_t number = first; number < end; number++) {
        const struct boards boards = numbered_boards(self, number);
        if (boards.rivers)
            count_boards(self, boards, breakdown, &result);
    }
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
        /* Even the sum over all of a hand's even subsets, times four rivers, stays below 2^63. */
        self->unit[player] = ldexp(1, ilogb(total) + PET_HOLE_CARDS - 60);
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
            self->terms[size][card] = combinations(card, size + 1) * sizeof(moments);
    const size_t room = (size_t)sizes[0] + sizes[1] + OMA_STEP + LOOK_AHEAD;
#define ALLOCATE(field, count) (self->field = calloc(count, sizeof *self->field))
    if (!(ALLOCATE(hands, room) && ALLOCATE(sets, room) && ALLOCATE(places, room) &&
          ALLOCATE(columns, PET_HOLE_CARDS * room) && ALLOCATE(highs, room) &&
          ALLOCATE(lows, room) && ALLOCATE(live, room) && ALLOCATE(sorted, room) &&
          ALLOCATE(spare, room) && ALLOCATE(below, room) && ALLOCATE(quarters, room) &&
          (self->held =
               aligned_alloc(sizeof(moments), first_of_size(PET_HOLE_CARDS) * sizeof(moments))) &&
          merge_ranges(self, matchup.ranges))) {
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
