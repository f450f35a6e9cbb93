/* Ranges, with their hands grouped by faces. */
#pragma once
#include "values.h"

/* Some hands with the same two faces: bit 4a + b is the one whose lower face has suit a, and whose
 * higher face has suit b. In a pocket pair, a is less than b. */
typedef unsigned Hands;
enum { HANDS_IN_GROUP = SUITS * SUITS, ALL_HANDS = 0xFFFF };

typedef struct {
    int low, high, pair; /* the faces, and their pair_number */
    Hands hands;
    double common_weight; /* or 0, if the weights differ */
    double weights[HANDS_IN_GROUP];
} Group;

typedef struct {
    int count;
    Group groups[FACE_PAIRS]; /* in rising order of `pair` */
} Range;

INLINE Hands with_low_suit(int suit) { return 0xF << 4 * suit; }
INLINE Hands with_high_suit(int suit) { return 0x1111 << suit; }

/* The group's hands with exactly these cards in the suit: the lower if bit 0 of `suiting` is set,
 * and the higher if bit 1 is. Either card of a pocket pair counts as the lower. */
INLINE Hands with_suiting(const Group *group, int suit, int suiting) {
    Hands low = with_low_suit(suit), high = with_high_suit(suit);
    if (group->low == group->high)
        low |= high, high = 0;
    return group->hands & (suiting & 1 ? low : ~low) & (suiting & 2 ? high : ~high);
}

INLINE double weigh(const Group *group, Hands hands) {
    if (group->common_weight)
        return group->common_weight * __builtin_popcount(hands);
    double sum = 0;
    for (; hands; hands &= hands - 1)
        sum += group->weights[__builtin_ctz(hands)];
    return sum;
}

/* The faces of one suit among the 52 bits of some cards. */
INLINE unsigned faces_of_suit(uint64_t cards, int suit) {
    return cards >> (13 * suit + 13 - FACES) & (FACE_SETS - 1);
}

/* A hand's faces, and its bit in Hands. */
typedef struct {
    int low, high, bit;
} Hand;

INLINE Hand read_hand(uint64_t cards) {
    int first = __builtin_ctzll(cards), second = 63 - __builtin_clzll(cards);
    int in_order = first % 13 <= second % 13;
    int low = in_order ? first : second, high = in_order ? second : first;
    return (Hand){low % 13 - (13 - FACES), high % 13 - (13 - FACES), low / 13 * 4 + high / 13};
}

static void add_hand(Group *group, int bit, double weight) {
    group->common_weight = !group->hands || group->common_weight == weight ? weight : 0;
    group->hands |= 1 << bit;
    group->weights[bit] = weight;
}

static void read_range(Range *range, int size, const uint64_t *hands, const double *weights) {
    uint16_t lows_by_high[FACES] = {0};
    for (int i = 0; i < size; i++) {
        Hand hand = read_hand(hands[i]);
        lows_by_high[hand.high] |= 1 << hand.low;
    }
    Group *by_pair[FACE_PAIRS];
    range->count = 0;
    for (int high = 0; high < FACES; high++)
        for (unsigned lows = lows_by_high[high]; lows; lows &= lows - 1) {
            int low = __builtin_ctz(lows), pair = pair_number(low, high);
            by_pair[pair] = &range->groups[range->count++];
            *by_pair[pair] = (Group){.low = low, .high = high, .pair = pair};
        }
    for (int i = 0; i < size; i++) {
        Hand hand = read_hand(hands[i]);
        add_hand(by_pair[pair_number(hand.low, hand.high)], hand.bit, weights[i]);
    }
}

/* `live` has the faces of each suit that are neither on the board nor dead. */
static void random_range(Range *range, const unsigned live[SUITS]) {
    range->count = 0;
    for (int high = 0; high < FACES; high++)
        for (int low = 0; low <= high; low++) {
            Group *group = &range->groups[range->count];
            *group = (Group){.low = low, .high = high, .pair = pair_number(low, high)};
            for (int a = 0; a < SUITS; a++)
                for (int b = low == high ? a + 1 : 0; b < SUITS; b++)
                    if (live[a] >> low & live[b] >> high & 1)
                        add_hand(group, 4 * a + b, 1);
            range->count += group->hands != 0;
        }
}

static int same_range(const Range *a, const Range *b) {
    return a->count == b->count && !memcmp(a->groups, b->groups, a->count * sizeof(Group));
}

/* The hand that the one at `bit` becomes when two suits change places. */
INLINE int with_suits_swapped(const Group *group, int bit, int one, int other) {
    int swapped[SUITS] = {0, 1, 2, 3};
    swapped[one] = other, swapped[other] = one;
    int a = swapped[bit / 4], b = swapped[bit % 4];
    return group->low == group->high && a > b ? 4 * b + a : 4 * a + b;
}

/* Whether the range stays the same when two suits change places. */
static int is_symmetric(const Range *range, int one, int other) {
    for (const Group *group = range->groups; group < range->groups + range->count; group++)
        for (Hands rest = group->hands; rest; rest &= rest - 1) {
            int bit = __builtin_ctz(rest);
            if (group->weights[with_suits_swapped(group, bit, one, other)] != group->weights[bit])
                return 0;
        }
    return 1;
}
