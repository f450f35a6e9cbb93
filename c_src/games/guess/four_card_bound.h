/* A lower bound on the total for four cards, after one opening.
 *
 * A part of n hands takes at least 3n - p - 1 guesses, if no guess splits it into more than p parts
 * (guess_proof/bound.h says why). A ceiling on p is quick to find, and p itself is slow. */
#pragma once
#include "four_cards.h"

enum { FACE_SETS = 1820, FEEDBACKS = 294 };

/* By the cards that share a rank with the guess: the pairs of right cards and matching suits. */
static const int FEEDBACKS_A_PATTERN[5] = {5, 9, 12, 14, 15};

static inline int lesser(int a, int b) { return a < b ? a : b; }
static inline int total_after(int count, int parts) { return 3 * count - parts - 1; }

/* For each set of faces, a number of parts that no guess of them exceeds. Returns the highest. */
static int find_ceilings(const Cards *hands, int count, int *ceilings) {
    /* Hands with the same faces have the same patterns, so each set is tried once. */
    Cards sets[FACE_SETS];
    int sizes[FACE_SETS], found = 0, highest = 0;
    for (int i = 0; i < count; i++) {
        Cards faces = face_counts(hands[i]);
        int at = found - 1;
        while (at >= 0 && sets[at] != faces)
            at--;
        if (at < 0)
            sets[at = found++] = faces, sizes[at] = 0;
        sizes[at]++;
    }
    for (Cards number = first_guess(4); number < NO_FACES; number = next_guess(number)) {
        Guess guess = guess_of(suited(faces_numbered(number), RAINBOW));
        int hands_with[PATTERNS] = {0}, ceiling = 0;
        for (int at = 0; at < found; at++)
            hands_with[pattern_of(sets[at], sets[at], &guess)] += sizes[at];
        for (int shared = 0; shared <= 4; shared++)
            for (int rest = 0; rest < 24; rest++) /* 24 would be four lower and four higher */
                ceiling += lesser(hands_with[25 * shared + rest], FEEDBACKS_A_PATTERN[shared]);
        highest = ceiling > highest ? ceiling : highest;
        *ceilings++ = ceiling;
    }
    return highest;
}

/* The faces with the highest ceilings are counted first, and most never are. */
static int most_parts(const Cards *hands, int count, const int *ceilings) {
    Pool pool = pool_of(hands, count, count);
    uint16_t repeats[SUITINGS];
    int most = 0;
    for (int ceiling = lesser(count, FEEDBACKS); ceiling > most; ceiling--) {
        Cards number = first_guess(4);
        for (int at = 0; at < FACE_SETS && ceiling > most; at++, number = next_guess(number)) {
            if (ceilings[at] != ceiling)
                continue;
            int fewest = count_repeats(&pool, faces_numbered(number), count - most - 1, repeats);
            most = count - fewest > most ? count - fewest : most;
        }
    }
    free(pool.cards);
    return most;
}

/* The sum of the bounds of some parts, which lie one after another. Stops early at `enough`. */
static int bound_of_parts(const Cards *all, const int *sizes, int count, int enough) {
    int (*ceilings)[FACE_SETS] = allocate(count, sizeof *ceilings), most[FEEDBACKS], total = 0;
    for (int part = 0; part < count; part++)
        total += total_after(sizes[part], most[part] = lesser(sizes[part], FEEDBACKS));
    for (int is_exact = 0; is_exact <= 1; is_exact++) {
        const Cards *hands = all;
        for (int part = 0; part < count && total < enough; hands += sizes[part++]) {
            total += most[part];
            if (!is_exact)
                most[part] = find_ceilings(hands, sizes[part], ceilings[part]);
            else if (sizes[part] < NO_SUITING)
                most[part] = most_parts(hands, sizes[part], ceilings[part]);
            total -= most[part];
        }
    }
    free(ceilings);
    return total;
}
