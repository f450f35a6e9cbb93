/* The built-in BIT. */
#include "evaluators/BIT_eval.h"

#define XYZHAND 1
#define XYZ_init BIT_init
#define XYZ_cleanup BIT_cleanup
#define XYZ_makecard BIT_makecard
#define XYZ_addcard BIT_addcard
#define XYZ_evaluate BIT_evaluate
