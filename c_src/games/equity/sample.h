/* Monte Carlo equity, in every variant that has equity. Python reads these declarations too. */
#pragma once
#include <stdint.h>

typedef struct sampler sampler;

typedef enum {
    SAMPLE_OK,
    SAMPLE_NO_MEMORY,
    SAMPLE_NO_DEAL,       /* none is possible */
    SAMPLE_DEALS_TOO_RARE /* some may be possible, but hardly any are found */
} sample_status;

/* The chips in a pot. Any number of players can split half of it evenly. */
enum { SAMPLE_POT = 5040 };

typedef struct {
    uint64_t wins, ties, chips;
    double variance; /* of `chips`, as estimated from the runs */
} sample_player;

typedef struct {
    uint64_t trials, runs;
    int trials_per_deal; /* so many trials share each deal that is drawn from the ranges */
    sample_player players[9];
} sample_result;

/* The first six arguments are those of matchup_of in matchup.h, and are copied. `trials` is how
 * many are to be played in all. NULL if memory ran out. */
sampler *sampler_new(int players, const int *sizes, const uint64_t *hands, const double *weights,
                     uint64_t board, uint64_t dead, uint64_t trials, uint64_t seed);
void sampler_free(sampler *sampler);

/* Plays about so many more of the trials, and brings `result` up to date. It starts as zeros. The
 * last three arguments are the fields in breakdown.h. The hands of a random player are all those of
 * the live cards, in lexicographic order. */
sample_status sampler_run(sampler *sampler, uint64_t trials, sample_result *result, int by,
                          const int64_t *starts, double *sums);
