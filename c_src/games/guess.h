/* Choosing a guess in GuessMyCards. Python reads these declarations too.
 * A hand or a guess is 52 bits, one for each card. */
#pragma once
#include <stdint.h>

/* What a guess's parts are charged: n squared, n log n, or about the guesses that they will take.
 */
enum { GUESS_EXPECTED, GUESS_ENTROPY, GUESS_TOTAL };
enum { GUESS_EVERY_GUESS = -1 };

typedef struct {
    int measure;
    int sample;      /* rate guesses against at most so many of the hands */
    int climbers;    /* beside the hands, try changes to so many of the best guesses */
    int width;       /* play out so many of the best-rated guesses, */
    int largest_set; /* when there are at most so many hands */
    int prove;       /* and then every other guess, which needs GUESS_EVERY_GUESS */
    int few_hands;   /* with four cards, rate every guess if there are at most so many hands */
} guess_effort;

/* `hands` must be all those that fit some feedback to the `earlier` guesses. */
typedef struct {
    const uint64_t *hands, *earlier;
    int count, rounds;
    void (*alive)(void); /* called now and then during a long search */
} guess_position;

typedef struct {
    uint64_t guess;
    int total; /* guesses over all the hands, this one included; 0 if it was not played out */
} guess_choice;

/* `first` is the effort for this guess, and `later` for the guesses after it. */
guess_choice guess_choose(const guess_position *position, const guess_effort *first,
                          const guess_effort *later);

/* The total if this is the next guess. */
int guess_total(const guess_position *position, uint64_t guess, const guess_effort *later);

/* Writes the `effort->width` best-rated guesses, or fewer, and returns how many. */
int guess_shortlist(const guess_position *position, const guess_effort *effort, uint64_t *guesses);

/* No strategy's total is less than this. */
int guess_lower_bound(const guess_position *position);

/* For four cards, a stronger bound on the strategies that begin with `guess`. The work of raising
 * it stops at `enough`. */
int guess_bound_after(const guess_position *position, uint64_t guess, int enough);
