/* Sleeps for a tenth of a second after every ten million hands. */
#include <unistd.h>

#include "evaluators/BIT_eval.h"

#define XYZHAND 1
#define XYZ_init BIT_init
#define XYZ_cleanup BIT_cleanup
#define XYZ_makecard BIT_makecard
#define XYZ_addcard BIT_addcard

static inline EquivClass XYZ_evaluate(const Card *hand) {
    static unsigned hands;
    if (++hands == 10000000) {
        hands = 0;
        usleep(100000);
    }
    return BIT_evaluate(hand);
}
