/* VEC: many hands at once in SIMD lanes, with no look-up tables. Read vec/high.h first.
 * vec/variant.h picks that kernel or another for each variant.
 *
 * A hand is 16 bits a suit: its faces in the low 13, and how many there are in the top 3. Adding a
 * card, or joining two partial hands, is one addition. */
#include <stddef.h>
#include <stdint.h>

#include "vec/batch.h"

typedef uint64_t Card;
typedef uint32_t EquivClass;

#define VECHAND 1

static inline int VEC_init(void) { return 0; }
static inline Card VEC_makecard(pet_card card) { return vec_cards[card]; }
static inline void VEC_addcard(Card *hand, Card card) { *hand += card; }

#if VEC_RANKING == VEC_HIGH
#include "vec/high_one.h"

static inline EquivClass VEC_evaluate(const Card *hand) {
    uint32_t score = vec_score_one(*hand, VEC_CARDS);
    return VEC_HAS(VEC_LOW_WINS) ? ~score : score;
}
#else
/* One hand fills every lane, and costs as much as a whole vector of them. */
static inline EquivClass VEC_evaluate(const Card *hand) {
    struct vec_values values = vec_values(vec_tally(vec_all_suits(*hand), VEC_CARDS), VEC_CARDS);
    return (EquivClass)values.major[0] << 16 | values.minor[0];
}
#endif

static inline void VEC_evaluate_batch(const uint8_t *cards, size_t count, EquivClass *out) {
    vec_evaluate((struct vec_batch){VEC_NUMBERS, cards, 0, VEC_TO_VALUES, out}, count, VEC_CARDS);
}

static inline void VEC_evaluate_built(const Card *hands, size_t count, EquivClass *out) {
    vec_evaluate((struct vec_batch){VEC_HANDS, hands, 0, VEC_TO_VALUES, out}, count, VEC_CARDS);
}

static inline void VEC_evaluate_joined(const Card *head, const Card *tails, size_t count,
                                       EquivClass *out) {
    vec_evaluate((struct vec_batch){VEC_HANDS, tails, *head, VEC_TO_VALUES, out}, count, VEC_CARDS);
}

#if defined(PET_SEATS) && PET_CARDS > PET_HOLE_CARDS /* there are tables with a board */
#include "table_rows.h"

static inline void VEC_evaluate_tables(const uint8_t *tables, size_t count, EquivClass *out) {
    uint8_t rows[TABLE_ROOM];
    for (size_t hands; (hands = table_take_rows(&tables, &count, rows)); out += hands)
        VEC_evaluate_batch(rows, hands, out);
}
#endif

static inline int VEC_rank(EquivClass value) { return vec_rank(vec_score_of(value)); }
static inline pet_rank VEC_ranktran(int rank) { return (pet_rank)rank; }

static inline pet_rank VEC_decode(const Card *hand, EquivClass value, int *out) {
    if (out)
        vec_decode(*hand, vec_score_of(value), out);
    return vec_rank(vec_score_of(value));
}

static inline void VEC_cleanup(void) {}
