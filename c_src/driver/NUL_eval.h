/* NUL evaluates nothing, so its time is the cost of the C loops themselves. Its value is the sum
 * of the card numbers: the cards still have to be read, and the checksum can still be verified. */
#include <stdint.h>

typedef uint32_t Card;
typedef uint32_t EquivClass;

#define NULHAND 1
#define NUL_init() 0
#define NUL_makecard(card) ((Card)(card))
#define NUL_addcard(hand, card) ((hand)[0] += (card))
#define NUL_evaluate(hand) ((hand)[0])
