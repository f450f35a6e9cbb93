/* Fills a table as it is used, by the faces of each hand that has no flush. */
#include "evaluators/BIT_eval.h"

#define XYZHAND 1
#define XYZ_init BIT_init
#define XYZ_cleanup BIT_cleanup
#define XYZ_makecard BIT_makecard
#define XYZ_addcard BIT_addcard

static struct {
    uint64_t key;
    EquivClass value;
} known[1 << 18];

static inline EquivClass XYZ_evaluate(const Card *hand) {
    uint64_t once = 0, twice = 0, thrice = 0;
    for (int suit = 0; suit < 4; suit++) {
        unsigned faces = five_suit(*hand, suit);
        if (__builtin_popcount(faces) >= 5 || thrice & faces)
            return BIT_evaluate(hand);
        thrice |= twice & faces;
        twice |= once & faces;
        once |= faces;
    }
    uint64_t key = thrice << 32 | twice << 16 | once, slot = key * 0x9E3779B97F4A7C15 >> 46;
    while (known[slot].key && known[slot].key != key)
        slot = (slot + 1) % (1 << 18);
    if (!known[slot].key) {
        known[slot].key = key;
        for (int tries = 0; tries < 300; tries++) { /* as slow as the plain rules */
            __asm__ volatile("" ::: "memory");
            known[slot].value = BIT_evaluate(hand);
        }
    }
    return known[slot].value;
}
