/* VEC's loop over a batch of hands. */
#ifndef VEC_BATCH_H
#define VEC_BATCH_H

#include <stddef.h>
#include <string.h>

#include "variant.h"

#if VEC_RANKING == VEC_RAZZ
#include "razz.h"
#elif VEC_RANKING == VEC_EIGHT
#include "eight.h"
#elif VEC_RANKING == VEC_BADUGI
#include "badugi.h"
#else
#include "high.h"
#endif

#if VEC_RANKING == VEC_HIGH && VECTOR_PATH == VECTOR_AVX2
#include "high_avx2.h"
#endif

/* A row is a hand's card numbers, or a hand to which `head` is added. */
enum vec_row { VEC_NUMBERS, VEC_HANDS };
/* A result is a value of 32 bits, or a class of 16. */
enum vec_result { VEC_TO_VALUES, VEC_TO_CLASSES };

struct vec_batch {
    enum vec_row row;
    const void *rows;
    uint64_t head;
    enum vec_result result;
    void *out;
};

/* Hands that are tallied before any is scored. The whole kernel is too long a chain for the
 * processor to overlap well with the next one. Its halves, each in a loop of its own, are not. */
#define VEC_RUN (16 * VEC_STEP)

/* The larger value always wins, whichever score does. */
VEC_INLINE struct vec_values vec_values(struct vec_tally tally, int size) {
    struct vec_values score = vec_score(tally, size);
    return VEC_HAS(VEC_LOW_WINS) ? (struct vec_values){~score.major, ~score.minor} : score;
}

/* The way back, for one value. */
static inline uint32_t vec_score_of(uint32_t value) {
    return VEC_HAS(VEC_LOW_WINS) ? ~value : value;
}

/* The last step overlaps the one before it, which is cheaper than a partial step. */
VEC_INLINE size_t vec_step_start(size_t done, size_t count) {
    return done + VEC_STEP <= count ? done : count - VEC_STEP;
}

VEC_INLINE void vec_tally_step(struct vec_batch batch, size_t first, int size,
                               struct vec_tally *tallies) {
    struct vec_suits groups[VEC_GROUPS];
    if (batch.row == VEC_NUMBERS)
        vec_load_cards((const uint8_t *)batch.rows + size * first, size, groups);
    for (int group = 0; group < VEC_GROUPS; group++, first += VEC_LANES) {
        if (batch.row == VEC_HANDS)
            groups[group] = vec_load_hands(batch.head, (const uint64_t *)batch.rows + first);
        tallies[group] = vec_tally(groups[group], size);
    }
}

VEC_INLINE void vec_finish(struct vec_batch batch, size_t first, int size, struct vec_tally tally) {
    if (batch.result == VEC_TO_CLASSES)
        vec_store_lanes(vec_class(tally, size), (uint16_t *)batch.out + first);
    else
        vec_store(vec_values(tally, size), (uint32_t *)batch.out + first);
}

/* The results of the hands from `start` up to `end`, in a batch of `count`. */
VEC_INLINE void vec_run(struct vec_batch batch, size_t start, size_t end, size_t count, int size) {
    struct vec_tally tallies[VEC_RUN / VEC_LANES], *next = tallies;
#pragma GCC unroll 1
    for (size_t done = start; done < end; done += VEC_STEP, next += VEC_GROUPS)
        vec_tally_step(batch, vec_step_start(done, count), size, next);
    next = tallies;
#pragma GCC unroll 1
    for (size_t done = start; done < end; done += VEC_STEP)
        for (int group = 0; group < VEC_GROUPS; group++)
            vec_finish(batch, vec_step_start(done, count) + VEC_LANES * group, size, *next++);
}

#ifdef VEC_HIGH_AVX2_H
/* The same from card numbers. That chain is longer still, so it is cut into more loops. */
VEC_INLINE void vec_run_avx2(struct vec_batch batch, size_t start, size_t end, size_t count,
                             int size) {
    const uint8_t *cards = (const uint8_t *)batch.rows;
    __m256i places[VEC_RUN / VEC_STEP][8];
    struct vec_marked marked[VEC_RUN / VEC_STEP];
    struct vec_counted counted[VEC_RUN / VEC_STEP][VEC_GROUPS];
    size_t steps = 0;
#pragma GCC unroll 1
    for (size_t done = start; done < end; done += VEC_STEP)
        vec_places(cards + size * vec_step_start(done, count), size, places[steps++]);
#pragma GCC unroll 1
    for (size_t step = 0; step < steps; step++)
        vec_mark_suit(places[step], size, &marked[step]);
#pragma GCC unroll 1
    for (size_t step = 0; step < steps; step++)
        vec_count(&marked[step], size, counted[step]);
    struct vec_five fives[VEC_RUN / VEC_STEP][VEC_GROUPS];
    const size_t classified = batch.result == VEC_TO_CLASSES ? steps : 0;
#pragma GCC unroll 1
    for (size_t step = 0; step < classified; step++)
        for (int group = 0; group < VEC_GROUPS; group++)
            fives[step][group] = vec_best_five(vec_tally_counted(counted[step][group]), size);
#pragma GCC unroll 1
    for (size_t step = 0; step < steps; step++)
        for (int group = 0; group < VEC_GROUPS; group++) {
            size_t first = vec_step_start(start + VEC_STEP * step, count) + VEC_LANES * group;
            if (batch.result == VEC_TO_CLASSES)
                vec_store_lanes(vec_class_of_five(fives[step][group]),
                                (uint16_t *)batch.out + first);
            else
                vec_finish(batch, first, size, vec_tally_counted(counted[step][group]));
        }
}
#endif

VEC_INLINE void vec_whole_steps(struct vec_batch batch, size_t count, int size) {
    for (size_t start = 0; start < count; start += VEC_RUN) {
        size_t end = start + VEC_RUN < count ? start + VEC_RUN : count;
#ifdef VEC_HIGH_AVX2_H
        if (batch.row == VEC_NUMBERS) {
            vec_run_avx2(batch, start, end, count, size);
            continue;
        }
#endif
        vec_run(batch, start, end, count, size);
    }
}

/* The results of `count` hands of `size` cards. A batch shorter than one step is padded. */
VEC_INLINE void vec_evaluate(struct vec_batch batch, size_t count, int size) {
    uint64_t padded[VEC_STEP];
    uint32_t results[VEC_STEP];
    void *out = batch.out;
    size_t row_bytes = batch.row == VEC_NUMBERS ? (size_t)size : sizeof *padded;
    int is_short = count < VEC_STEP;
    if (is_short) {
        batch.rows = memcpy(memset(padded, 0, sizeof padded), batch.rows, count * row_bytes);
        batch.out = results;
    }
    vec_whole_steps(batch, is_short ? (size_t)VEC_STEP : count, size);
    if (is_short)
        memcpy(out, results, count * (batch.result == VEC_TO_CLASSES ? 2 : 4));
}

#endif
