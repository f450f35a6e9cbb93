/* For each line of input, runs for half a second, and prints the seconds and the hands.
 * The argument is how many hands to deal. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "pet_utils.h"

#include "XYZ_eval.h"

static Card deck[52];

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static void run(const uint8_t *cards, size_t hands) {
    double start = now(), count = 0;
    for (; now() - start < 0.5; count += hands)
        for (size_t row = 0; row < hands; row++) {
            Card hand[XYZHAND] = {0};
            for (int i = 0; i < 7; i++)
                XYZ_addcard(hand, deck[cards[7 * row + i]]);
            volatile EquivClass value = XYZ_evaluate(hand);
        }
    printf("%f %.0f\n", now() - start, count);
    fflush(stdout);
}

int main(int count, char **arguments) {
    size_t hands = atol(arguments[1]);
    uint8_t order[52], *cards = malloc(7 * hands);
    XYZ_init();
    for (int card = 0; card < 52; card++)
        deck[order[card] = card] = XYZ_makecard(card);
    for (size_t n = 0; n < 7 * hands; n++) {
        int i = n % 7, other = i + rand() % (52 - i);
        cards[n] = order[other];
        order[other] = order[i];
        order[i] = cards[n];
    }
    while (getchar() == '\n')
        run(cards, hands);
}
