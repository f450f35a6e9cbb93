/* Branch and bound over guesses. Read `search` first.
 *
 * The total of some hands is one guess for each, plus the totals of the parts that the guess
 * leaves. Bounds only skip guesses that cannot do better, so the total found for a part is the very
 * one that a search started from that part finds: what is predicted is what is played. */
#include "guess.h"

#include <limits.h>

#include "guess/bounds.h"
#include "guess/four_card_bound.h"

enum { UNBOUNDED = INT_MAX / 2, WORTH_A_LOOK = 4 };

/* The hands that a guess does not win on, part after part, and the least total of each part. */
typedef struct {
    int count;
    int *sizes, *least;
    Cards *hands;
} Parts;

static Parts split(Rater *rater, const Pool *pool, Cards guess) {
    int *tally = rater->tally, *numbers = allocate(2 * pool->count, sizeof(int)), placed = 0;
    Parts parts = {0, numbers, numbers + pool->count, allocate(pool->count, sizeof(Cards))};
    ask_and_count(rater, pool, guess_of(guess));
    for (int i = 0; i < pool->count; i++)
        tally[pool->codes[i]] += pool->cards[i] != guess;
    for (int i = 0; i < pool->count; i++) {
        int *slot = &tally[pool->codes[i]];
        if (*slot > 0) { /* the part's size, until it becomes the complement of its next place */
            int size = *slot;
            parts.sizes[parts.count] = size;
            parts.least[parts.count++] = 2 * size - 1;
            *slot = ~placed;
            placed += size;
        }
        if (*slot)
            parts.hands[~(*slot)--] = pool->cards[i];
    }
    for (int i = 0; i < pool->count; i++)
        tally[pool->codes[i]] = 0;
    return parts;
}

typedef struct {
    Rater *rater;
    const guess_effort *later;
    int64_t *least_guesses; /* only for a proof */
} Search;

static guess_choice search(const Search *, const Cards *, int, const Symmetry *,
                           const guess_effort *, int);

/* Makes `guess` the `best` if its total is less. `total` is a bound until every part is searched.
 */
static void play_out(const Search *self, const Pool *pool, const Symmetry *symmetry, Cards guess,
                     guess_choice *best) {
    Parts parts = split(self->rater, pool, guess);
    Symmetry kept = keeping(symmetry, guess);
    int total =
        parts.sizes[0] == pool->count ? UNBOUNDED : pool->count; /* it must tell something */
    for (int part = 0; part < parts.count; part++)
        total += parts.least[part];

    /* A proof spends most of its time on poor guesses, which a look one guess deep exposes. */
    for (int is_deep = !self->least_guesses; is_deep <= 1; is_deep++) {
        const Cards *hands = parts.hands;
        for (int part = 0; part < parts.count && total < best->total;
             hands += parts.sizes[part++]) {
            int size = parts.sizes[part];
            total -= parts.least[part];
            if (is_deep)
                parts.least[part] =
                    search(self, hands, size, &kept, self->later, best->total - total).total;
            else if (size > WORTH_A_LOOK)
                parts.least[part] =
                    least_total(self->rater, hands, size, &kept, self->least_guesses);
            total += parts.least[part];
        }
    }
    if (total < best->total)
        *best = (guess_choice){guess, total};
    free(parts.sizes);
    free(parts.hands);
}

/* With `bound`, a guess that is not one of the hands is not rated unless it could do better. */
static Shortlist shortlist(Rater *rater, const Cards *hands, int count, const Symmetry *symmetry,
                           const guess_effort *effort, int room, int bound) {
    Shortlist list = new_shortlist(room > effort->climbers ? room : effort->climbers);
    Pool sample = pool_of(hands, count, count < effort->sample ? count : effort->sample);
    rate_the_hands(rater, &sample, sample.count < count ? &(Symmetry){0} : symmetry, &list);
    if (bound > 2 * count && effort->climbers && count <= effort->few_hands)
        rate_the_most_parts(rater, &sample, symmetry, &list);
    else if (bound > 2 * count && effort->climbers == GUESS_EVERY_GUESS)
        rate_every_guess(rater, &sample, symmetry, &list);
    else if (bound > 2 * count && effort->climbers)
        climb(rater, &sample, symmetry, &list);
    list.count = list.count < room ? list.count : room;
    free(sample.cards);
    return list;
}

/* The best guess, if its total is under `bound`. Otherwise the total returned is `bound` or more.
 */
static guess_choice search(const Search *self, const Cards *hands, int count,
                           const Symmetry *symmetry, const guess_effort *effort, int bound) {
    guess_choice best = {hands[0], count <= 2 ? 2 * count - 1 : bound};
    if (count <= 2 || bound <= 2 * count - 1)
        return best;
    int width = count <= effort->largest_set ? effort->width : 1;
    Shortlist list = shortlist(self->rater, hands, count, symmetry, effort, width, bound);
    Pool pool = pool_of(hands, count, count);
    for (int i = 0; i < list.count; i++)
        play_out(self, &pool, symmetry, list.best[i].guess, &best);

    /* Only one of the hands can make a total under 2n, and the rating finds any that does. */
    for (Cards guess = first_guess(self->rater->size);
         effort->prove && best.total > 2 * count && guess < NO_GUESS; guess = next_guess(guess)) {
        if (is_least(symmetry, guess) &&
            count + charged(self->rater, &pool, guess_of(guess), self->least_guesses) < best.total)
            play_out(self, &pool, symmetry, guess, &best);
    }
    free(pool.cards);
    free(list.best);
    return best;
}

static Symmetry symmetry_of(const guess_position *position) {
    Symmetry symmetry = full_symmetry();
    for (int round = 0; round < position->rounds; round++)
        symmetry = keeping(&symmetry, position->earlier[round]);
    return symmetry;
}

guess_choice guess_choose(const guess_position *position, const guess_effort *first,
                          const guess_effort *later) {
    if (position->count > first->largest_set) {
        guess_effort narrow = *first;
        guess_choice choice = {0, 0};
        narrow.width = 1;
        guess_shortlist(position, &narrow, &choice.guess);
        return choice;
    }
    Search self = {new_rater(position, first->measure, position->count), later, NULL};
    Symmetry symmetry = symmetry_of(position);
    if (first->prove || later->prove)
        self.least_guesses = least_guesses(self.rater, position->hands, position->count, &symmetry);
    guess_choice choice =
        search(&self, position->hands, position->count, &symmetry, first, UNBOUNDED);
    free(self.least_guesses);
    free_rater(self.rater);
    return choice;
}

int guess_total(const guess_position *position, uint64_t guess, const guess_effort *later) {
    Search self = {new_rater(position, later->measure, position->count), later, NULL};
    Symmetry symmetry = symmetry_of(position);
    Pool pool = pool_of(position->hands, position->count, position->count);
    guess_choice choice = {guess, UNBOUNDED};
    play_out(&self, &pool, &symmetry, guess, &choice);
    free(pool.cards);
    free_rater(self.rater);
    return choice.total;
}

int guess_shortlist(const guess_position *position, const guess_effort *effort, uint64_t *guesses) {
    int count = position->count;
    Rater *rater =
        new_rater(position, effort->measure, count < effort->sample ? count : effort->sample);
    Symmetry symmetry = symmetry_of(position);
    Shortlist list =
        shortlist(rater, position->hands, count, &symmetry, effort, effort->width, UNBOUNDED);
    for (int i = 0; i < list.count; i++)
        guesses[i] = list.best[i].guess;
    free(list.best);
    free_rater(rater);
    return list.count;
}

int guess_lower_bound(const guess_position *position) {
    Rater *rater = new_rater(position, GUESS_TOTAL, 0);
    Symmetry symmetry = symmetry_of(position);
    int64_t *guesses = least_guesses(rater, position->hands, position->count, &symmetry);
    int least = least_total(rater, position->hands, position->count, &symmetry, guesses);
    free(guesses);
    free_rater(rater);
    return least;
}

int guess_bound_after(const guess_position *position, uint64_t guess, int enough) {
    Rater *rater = new_rater(position, GUESS_TOTAL, 0);
    int count = position->count;
    Pool pool = pool_of(position->hands, count, count);
    Parts parts = split(rater, &pool, guess);
    int least = count + bound_of_parts(parts.hands, parts.sizes, parts.count, enough - count);
    free(parts.sizes);
    free(parts.hands);
    free(pool.cards);
    free_rater(rater);
    return least;
}
