/* Counting the parts that every guess of four cards leaves, 256 guesses at a time.
 *
 * Guesses with the same faces get the same three numbers about ranks from a hand: its "pattern".
 * They differ in their "suiting", which is a suit for each of the four cards, two bits each. That
 * decides the other two numbers. Those have 15 pairs of values, so a set of them is 16 bits. */
#pragma once
#include "rating.h"

enum { SUITINGS = 256, HALF = 16, PATTERNS = 5 * 5 * 5, SHAPES = 5 * 5 * 5 };

/* The bit of s matching suits and c right cards is 1 << (s * (s + 1) / 2 + c). It is the product of
 * an entry of the first table, and one of the second for each half of the guess. */
static uint16_t by_shape[SHAPES][SUITINGS]; /* by a hand's numbers of clubs, diamonds and hearts */
static uint16_t by_held[256][HALF];         /* by the suits in which it holds each of two faces */

static inline int suit_in(int suiting, int place) { return suiting >> 2 * place & 3; }

__attribute__((constructor)) static void fill_tables(void) {
    for (int shape = 0; shape < SHAPES; shape++) {
        for (int suiting = 0; suiting < SUITINGS; suiting++) {
            int left[SUITS] = {shape % 5, shape / 5 % 5, shape / 25}, matches = 0;
            left[3] = 4 - left[0] - left[1] - left[2];
            for (int place = 0; place < 4; place++)
                matches += left[suit_in(suiting, place)]-- > 0;
            by_shape[shape][suiting] = 1 << matches * (matches + 1) / 2;
        }
    }
    for (int held = 0; held < 256; held++)
        for (int half = 0; half < HALF; half++)
            by_held[held][half] =
                1 << ((held >> suit_in(half, 0) & 1) + (held >> (4 + suit_in(half, 1)) & 1));
}

/* The suits in which the hand holds the face. The product gathers four bits that are 13 apart. */
static inline int suits_held(Cards hand, int face) {
    return (hand >> face & IN_EVERY_SUIT(1)) * 0x1001001001ull >> 36 & 15;
}

static inline int shape_of(Cards hand) {
    return size_of(suit_of(hand, 0)) + 5 * size_of(suit_of(hand, 1)) +
           25 * size_of(suit_of(hand, 2));
}

typedef struct {
    int of[4]; /* in increasing order */
} Faces;

/* The faces of any four cards are numbered by four of 16 bits, as `next_guess` lists them. */
#define NO_FACES ((Cards)1 << (FACES + 3))

static inline Faces faces_numbered(Cards number) {
    Faces faces;
    for (int place = 0; place < 4; place++, number &= number - 1)
        faces.of[place] = __builtin_ctzll(number) - place;
    return faces;
}

static inline Cards suited(Faces faces, int suiting) {
    Cards cards = 0;
    for (int place = 0; place < 4; place++)
        cards |= (Cards)1 << (FACES * suit_in(suiting, place) + faces.of[place]);
    return cards;
}

enum { RAINBOW = 0 | 1 << 2 | 2 << 4 | 3 << 6 }; /* a suiting that any faces can have */

static inline int pattern_of(Cards hand, Cards hand_faces, const Guess *guess) {
    return 25 * size_of(hand_faces & guess->faces) + 5 * size_of(hand & guess->below) +
           size_of(hand & guess->above);
}

enum { NO_SUITING = UINT16_MAX / 2, HANDS_BETWEEN_LOOKS = 4 };

static inline int least_of(const uint16_t *numbers) {
    uint16_t least = UINT16_MAX;
    for (int suiting = 0; suiting < SUITINGS; suiting++)
        least = numbers[suiting] < least ? numbers[suiting] : least;
    return least;
}

/* For each suiting, how many hands repeat an earlier hand's feedback: the rest are its parts. One
 * whose cards are not in increasing order gets NO_SUITING more. Returns the least of the counts,
 * and stops early once that is over `most`. The pool has fewer than NO_SUITING hands. */
static int count_repeats(const Pool *pool, Faces faces, int most, uint16_t *restrict repeats) {
    uint16_t seen[PATTERNS][SUITINGS], hands_with[PATTERNS] = {0};
    uint8_t is_begun[PATTERNS] = {0};
    Guess guess = guess_of(suited(faces, RAINBOW));
    for (int i = 0; i < pool->count; i++)
        hands_with[pool->codes[i] = pattern_of(pool->cards[i], pool->faces[i], &guess)]++;
    memset(repeats, 0, SUITINGS * sizeof *repeats);
    for (int place = 0; place < 3; place++)
        if (faces.of[place] == faces.of[place + 1])
            for (uint16_t each = 0; each < SUITINGS; each++)
                repeats[each] |= suit_in(each, place) >= suit_in(each, place + 1) ? NO_SUITING : 0;

    for (int i = 0, compared = 0; i < pool->count; i++) {
        int pattern = pool->codes[i];
        if (hands_with[pattern] == 1)
            continue;
        Cards hand = pool->cards[i];
        const uint16_t *suits = by_shape[shape_of(hand)];
        const uint16_t *low =
            by_held[suits_held(hand, faces.of[0]) | suits_held(hand, faces.of[1]) << 4];
        const uint16_t *high =
            by_held[suits_held(hand, faces.of[2]) | suits_held(hand, faces.of[3]) << 4];
        uint16_t *restrict earlier = seen[pattern];
        if (!is_begun[pattern])
            memset(earlier, 0, sizeof *seen);
        for (int row = 0; row < HALF; row++) {
#pragma GCC unroll 1
            for (int column = 0; column < HALF; column++) {
                int at = HALF * row + column;
                uint16_t told = suits[at] * high[row] * low[column];
                repeats[at] += (earlier[at] & told) != 0;
                earlier[at] |= told;
            }
        }
        compared += is_begun[pattern];
        is_begun[pattern] = 1;
        if (compared > most && i % HANDS_BETWEEN_LOOKS == 0 && least_of(repeats) > most)
            break;
    }
    return least_of(repeats);
}

/* The most repeats with which a guess that is not one of the hands could still join the list. No
 * later hand of a part is charged less than the second. */
static int most_repeats(const Rater *rater, const Pool *pool, const Shortlist *list) {
    if (list->count < list->room)
        return pool->count;
    int64_t excess = list->best[list->count - 1].rating - rater->charge[0] * pool->count;
    return excess > 0 ? (excess - 1) / (rater->charge[1] - rater->charge[0]) : -1;
}

/* Does what `rate_every_guess` does, and far sooner if the parts are small. */
static void rate_the_most_parts(Rater *rater, const Pool *pool, const Symmetry *symmetry,
                                Shortlist *list) {
    uint16_t repeats[SUITINGS];
    for (Cards number = first_guess(4); number < NO_FACES && !is_perfect(rater, pool, list, 0);
         number = next_guess(number)) {
        Faces faces = faces_numbered(number);
        int most = most_repeats(rater, pool, list);
        if (count_repeats(pool, faces, most, repeats) > most)
            continue;
        for (int suiting = 0; suiting < SUITINGS; suiting++) {
            if (repeats[suiting] <= most && is_least(symmetry, suited(faces, suiting))) {
                Cards guess = suited(faces, suiting);
                consider(list, guess, rating(rater, pool, guess_of(guess)));
                most = most_repeats(rater, pool, list);
            }
        }
    }
}
