/* The class of a hand in every lane: its number among all hands that do not tie, from 1.
 *
 * It is counted, so there is no table in memory. Among the masks that have equally many faces,
 *
 *     C(a, 1) + C(b, 2) + C(c, 3) + ...
 *
 * are smaller than the one with the faces a < b < c and so on. That is the mask's ordinal. A hand's
 * place within its rank is then a number of two digits: the ordinal of the faces that it repeats,
 * and the ordinal of its kickers among the faces that are left. */
#ifndef VEC_CLASSES_H
#define VEC_CLASSES_H

#include "faces.h"

/* The ranks, as numbers for lanes. Sums of them are meant: three of a kind is three times a pair,
 * and a full house three times two pair. */
enum {
    VEC_IS_PAIR = rPair - rHighCard,
    VEC_IS_TWO_PAIR = rTwoPair - rHighCard,
    VEC_IS_STRAIGHT = rStraight - rHighCard,
    VEC_IS_FLUSH = rFlush - rHighCard,
    VEC_IS_FULL_HOUSE = rFullHouse - rHighCard,
    VEC_IS_FOUR = rFourOfaKind - rHighCard,
    VEC_IS_STRAIGHT_FLUSH = rStraightFlush - rHighCard,
};

/* C(n, k). In this file, faces are counted from the deck's lowest. */
#define VEC_CHOOSE_1(n) (n)
#define VEC_CHOOSE_2(n) ((n) * ((n) - 1) / 2)
#define VEC_CHOOSE_3(n) (VEC_CHOOSE_2(n) * ((n) - 2) / 3)
#define VEC_CHOOSE_4(n) (VEC_CHOOSE_3(n) * ((n) - 3) / 4)
#define VEC_CHOOSE_5(n) (VEC_CHOOSE_4(n) * ((n) - 4) / 5)

/* Takes the lowest face out of a mask, and returns its place in a table of VEC_BY_FACE. Each power
 * of two brings another four bits of this de Bruijn sequence to the top. No face gives place 0. */
VEC_INLINE vec_lanes vec_take_lowest(vec_lanes *faces) {
    vec_lanes rest = vec_drop_lowest(*faces), lowest = *faces ^ rest;
    *faces = rest;
    return lowest * 0x135E >> 12;
}
#define VEC_BY_FACE(f)                                                                             \
    {0, f(0), f(1), f(4), f(2), f(8), f(5), f(10), 0, f(3), f(7), f(9), 0, f(6), f(12), f(11)}

static const uint16_t vec_ordinal_terms[5][16] = {
    VEC_BY_FACE(VEC_CHOOSE_1), VEC_BY_FACE(VEC_CHOOSE_2), VEC_BY_FACE(VEC_CHOOSE_3),
    VEC_BY_FACE(VEC_CHOOSE_4), VEC_BY_FACE(VEC_CHOOSE_5)};

/* Takes the lowest `count` faces out of a mask, or all if it has fewer. Returns their ordinal. */
VEC_INLINE vec_lanes vec_take_ordinal(vec_lanes *faces, int count) {
    vec_lanes ordinal = vec_all(0);
#pragma GCC unroll 5
    for (int n = 0; n < count; n++)
        ordinal += vec_look_up(vec_ordinal_terms[n], vec_take_lowest(faces));
    return ordinal;
}

/* A low of eight or better: five of the eight lowest faces, or none if the hand has no low. */
VEC_INLINE vec_lanes vec_class_of_eight(vec_lanes faces) {
    vec_choice qualifies = vec_any(faces);
    return vec_choose(qualifies, VEC_CHOOSE_5(8) - vec_take_ordinal(&faces, 5), vec_all(0));
}

/* How many classes each rank has, for hands of five cards. */
enum {
    VEC_LOWEST_FACE = VEC_HAS(VEC_SHORT_DECK) ? 4 : 0,
    VEC_DECK_FACES = 13 - VEC_LOWEST_FACE,
    VEC_WHEELS = !VEC_HAS(VEC_ACES_ONLY_HIGH | VEC_FACES_ONLY), /* the straight with a low ace */
    VEC_STRAIGHTS = VEC_HAS(VEC_FACES_ONLY) ? 0 : VEC_DECK_FACES - 4 + VEC_WHEELS,
    VEC_HIGH_CARDS = VEC_CHOOSE_5(VEC_DECK_FACES) - VEC_STRAIGHTS,
    VEC_FLUSHES = VEC_HAS(VEC_FACES_ONLY) ? 0 : VEC_HIGH_CARDS,
    VEC_PAIRS = VEC_DECK_FACES * VEC_CHOOSE_3(VEC_DECK_FACES - 1),
    VEC_TWO_PAIRS = VEC_CHOOSE_2(VEC_DECK_FACES) * (VEC_DECK_FACES - 2),
    VEC_THREES = VEC_DECK_FACES * VEC_CHOOSE_2(VEC_DECK_FACES - 1),
    VEC_FULL_HOUSES = VEC_DECK_FACES * (VEC_DECK_FACES - 1), /* and as many fours */

    /* How many are below three of a kind and straights, flushes and full houses, and fours. */
    VEC_BELOW_THIRD = VEC_HIGH_CARDS + VEC_PAIRS + VEC_TWO_PAIRS,
    VEC_BELOW_FULL = VEC_BELOW_THIRD + VEC_THREES + VEC_STRAIGHTS,
    VEC_BELOW_FOUR = VEC_BELOW_FULL + VEC_FLUSHES + VEC_FULL_HOUSES,
    VEC_CLASSES = VEC_BELOW_FOUR + VEC_FULL_HOUSES + VEC_STRAIGHTS,

    /* A straight's one kicker is its top card, so its ordinal starts at this and not at 0. */
    VEC_LOWEST_TOP = 4 - VEC_WHEELS,
};

/* By rank: the classes below it, and the classes for each group of repeated faces. */
static const uint16_t vec_classes_below[16] = {
    0,
    VEC_HIGH_CARDS,
    VEC_HIGH_CARDS + VEC_PAIRS,
    VEC_BELOW_THIRD + VEC_HAS(VEC_THREE_BEATS_STRAIGHT) * VEC_STRAIGHTS,
    VEC_BELOW_THIRD + !VEC_HAS(VEC_THREE_BEATS_STRAIGHT) * VEC_THREES - VEC_LOWEST_TOP,
    VEC_BELOW_FULL + VEC_HAS(VEC_SHORT_DECK) * VEC_FULL_HOUSES,
    VEC_BELOW_FULL + !VEC_HAS(VEC_SHORT_DECK) * VEC_FLUSHES,
    VEC_BELOW_FOUR,
    VEC_BELOW_FOUR + VEC_FULL_HOUSES - VEC_LOWEST_TOP};
static const uint16_t vec_kicker_choices[16] = {0,
                                                VEC_CHOOSE_3(VEC_DECK_FACES - 1),
                                                VEC_DECK_FACES - 2,
                                                VEC_CHOOSE_2(VEC_DECK_FACES - 1),
                                                0,
                                                0,
                                                VEC_DECK_FACES - 1,
                                                VEC_DECK_FACES - 1};

/* The fifth face's term, less the straights below the hand, which have a rank of their own. Those
 * are the ones with a lower top card, and the wheel if the hand has an ace too. */
#define VEC_FIFTH_TERM(face)                                                                       \
    ((face) < 4 || VEC_STRAIGHTS == 0                                                              \
         ? VEC_CHOOSE_5(face)                                                                      \
         : VEC_CHOOSE_5(face) + 4 - (face) - ((face) == VEC_DECK_FACES - 1) * VEC_WHEELS)
static const uint16_t vec_fifth_terms[16] = VEC_BY_FACE(VEC_FIFTH_TERM);

/* The five cards that play. `group` has the repeated faces, but of a full house only the three. */
struct vec_five {
    vec_lanes rank, group, kickers;
};

VEC_INLINE vec_lanes vec_class_of_five(struct vec_five five) {
    vec_lanes rank = five.rank, group = five.group >> (int)VEC_LOWEST_FACE;
    vec_lanes kickers = five.kickers >> (int)VEC_LOWEST_FACE;

    /* Close the gaps that the group leaves: the kickers above each of its faces move down one. */
    kickers -= (kickers & -group) >> 1;
    kickers -= (kickers & -vec_drop_lowest(group)) >> 1;
    vec_lanes below = vec_look_up(vec_classes_below, rank) + vec_take_ordinal(&kickers, 3);

    /* What is left is either the group, or two more kickers. */
    vec_lanes rest = group | kickers, lower = vec_take_lowest(&rest),
              upper = vec_take_lowest(&rest);
    vec_lanes groups_below =
        vec_look_up(vec_ordinal_terms[0], lower) + vec_look_up(vec_ordinal_terms[1], upper);
    below += groups_below * vec_look_up(vec_kicker_choices, rank);
    below += vec_zero_if(vec_any(group), vec_look_up(vec_ordinal_terms[3], lower) +
                                             vec_look_up(vec_fifth_terms, upper));
    return VEC_HAS(VEC_LOW_WINS) ? (uint16_t)VEC_CLASSES - below : below + 1;
}

#endif
