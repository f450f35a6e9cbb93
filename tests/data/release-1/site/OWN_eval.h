#include "HSH_eval.h"

#define OWNHAND HSHHAND
#define OWN_init HSH_init
#define OWN_makecard HSH_makecard
#define OWN_addcard HSH_addcard
#define OWN_evaluate HSH_evaluate
#define OWN_rank HSH_rank
#define OWN_ranktran HSH_ranktran
