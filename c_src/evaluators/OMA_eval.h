/* OMA: Omaha, in which three cards of the board play with exactly two hole cards.
 *
 * One hand is looked up in tables (oma/high.h, oma/low.h). A batch is worked out in SIMD lanes,
 * with no tables in memory (oma/high_lanes.h, oma/low_lanes.h). Both give the same values. */
#include <stddef.h>
#include <stdint.h>

#include "oma/cards.h"

#if OMA_IS_LOW
#include "oma/low.h"
#else
#include "oma/high.h"
#endif

#include "oma/batch.h"
#include "oma/decode.h"

typedef oma_slot Card;
typedef oma_value EquivClass;

#define OMAHAND OMA_SLOTS

static inline int OMA_init(void) {
    oma_fill_tables();
    return 0;
}

static inline Card OMA_makecard(pet_card card) { return oma_card(card); }
OMA_INLINE void OMA_addcard(Card *hand, Card card) { oma_add(hand, card); }
OMA_INLINE EquivClass OMA_evaluate(const Card *hand) { return oma_evaluate(hand); }

static inline void OMA_evaluate_batch(const uint8_t *cards, size_t count, EquivClass *out) {
    oma_evaluate_rows(cards, count, out);
}

/* With narrower vectors it is quicker to build each board once, and look its hands up. */
#if defined(PET_SEATS) && OMA_STEP >= 32
#include "table_rows.h"

static inline void OMA_evaluate_tables(const uint8_t *tables, size_t count, EquivClass *out) {
    uint8_t rows[TABLE_ROOM];
    for (size_t hands; (hands = table_take_rows(&tables, &count, rows)); out += hands)
        oma_evaluate_rows(rows, hands, out);
}
#endif

static inline int OMA_rank(EquivClass value) { return oma_rank(value); }
static inline pet_rank OMA_ranktran(int rank) { return (pet_rank)rank; }

static inline pet_rank OMA_decode(const Card *hand, EquivClass value, int *out) {
    if (out && oma_rank(value) != rInvalid)
        oma_find_five(hand, value, out);
    return oma_rank(value);
}

static inline void OMA_cleanup(void) {}
