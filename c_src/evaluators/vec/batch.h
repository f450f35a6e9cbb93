/* VEC's loop over a batch of hands. */
#ifndef VEC_BATCH_H
#define VEC_BATCH_H

#include <stddef.h>
#include <string.h>

#include "variant.h"
#include VEC_RANKING

/* A row is a hand's card numbers, or a hand to which `head` is added. */
struct vec_input {
    enum { VEC_NUMBERS, VEC_HANDS } form;
    const void *rows;
    uint64_t head;
};

/* Hands that are tallied before any is scored. The whole kernel is too long a chain for the
 * processor to overlap well with the next one. Its halves, each in a loop of its own, are not. */
enum { VEC_RUN = 16 * VEC_STEP };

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

VEC_INLINE void vec_tally_step(struct vec_input input, size_t first, int size,
                               struct vec_tally *tallies) {
    struct vec_suits groups[VEC_GROUPS];
    if (input.form == VEC_NUMBERS)
        vec_load_cards((const uint8_t *)input.rows + size * first, size, groups);
    for (int group = 0; group < VEC_GROUPS; group++, first += VEC_LANES) {
        if (input.form == VEC_HANDS)
            groups[group] = vec_load_hands(input.head, (const uint64_t *)input.rows + first);
        tallies[group] = vec_tally(groups[group], size);
    }
}

VEC_INLINE void vec_whole_steps(struct vec_input input, size_t count, int size, uint32_t *out) {
    struct vec_tally tallies[VEC_RUN / VEC_LANES];
    for (size_t run = 0; run < count; run += VEC_RUN) {
        size_t end = run + VEC_RUN < count ? run + VEC_RUN : count;
        struct vec_tally *next = tallies;
#pragma GCC unroll 1
        for (size_t done = run; done < end; done += VEC_STEP, next += VEC_GROUPS)
            vec_tally_step(input, vec_step_start(done, count), size, next);
        next = tallies;
#pragma GCC unroll 1
        for (size_t done = run; done < end; done += VEC_STEP)
            for (int group = 0; group < VEC_GROUPS; group++)
                vec_store(vec_values(*next++, size),
                          out + vec_step_start(done, count) + VEC_LANES * group);
    }
}

/* The values of `count` hands of `size` cards. A batch shorter than one step is padded. */
VEC_INLINE void vec_evaluate(struct vec_input input, size_t count, int size, uint32_t *out) {
    uint64_t padded[VEC_STEP];
    uint32_t values[VEC_STEP];
    int is_short = count < VEC_STEP;
    size_t row_bytes = input.form == VEC_NUMBERS ? (size_t)size : sizeof *padded;
    if (is_short)
        input.rows = memcpy(memset(padded, 0, sizeof padded), input.rows, count * row_bytes);
    vec_whole_steps(input, is_short ? (size_t)VEC_STEP : count, size, is_short ? values : out);
    if (is_short)
        memcpy(out, values, count * sizeof *out);
}

#endif
