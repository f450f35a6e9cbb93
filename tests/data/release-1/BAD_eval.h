/* BIT, but wrong on two hands that only the exhaustive check meets. */
#include "evaluators/BIT_eval.h"

#define BADHAND BITHAND
#define BAD_makecard BIT_makecard
#define BAD_addcard BIT_addcard
#define BAD_evaluate(h) (BIT_evaluate(h) + (*h == 0x40008008100206ull || *h == 0x1040008008100006ull))
#define BAD_rank BIT_rank
#define BAD_ranktran BIT_ranktran
