/* VEC's kernel for high hands: the score of a hand in every lane, without a branch.
 *
 * A score has two halves. The major half is three bits of code and then the faces of the hand's
 * best group or groups. The minor half is the other faces that play, less one. Masks with equally
 * many bits compare as their faces do. A straight or flush has no group, and takes a constant that
 * sorts between the right neighbours:
 *
 *     000 high card, pair     010 three of a kind, straight, flush     111 four of a kind,
 *     001 two pair            011 full house                               straight flush
 *
 * The short deck's orders only move those constants: a flush to the top of 011, and a straight, if
 * three of a kind beats it, to the top of 001.
 *
 * Tests are slow to reach the choices that use them, so most choices use a trick instead. Less
 * one, an empty mask wraps round to all ones. Its top three bits then say that it was empty, and
 * the smallest of several such numbers belongs to the smallest mask that was not. */
#ifndef VEC_HIGH_H
#define VEC_HIGH_H

#include "../five_cards.h"
#include "classes.h"

#define VEC_TWO_PAIR 0x2000
#define VEC_THREE 0x4000
#define VEC_STRAIGHT (VEC_HAS(VEC_THREE_BEATS_STRAIGHT) ? 0x3FFF : 0x5FFE)
#define VEC_FLUSH (VEC_HAS(VEC_SHORT_DECK) ? 0x7FFF : 0x5FFF)
#define VEC_FULL_HOUSE (VEC_TWO_PAIR | VEC_THREE)
#define VEC_FOUR 0xE000
#define VEC_STRAIGHT_FLUSH 0xFFFF

/* Two faces, as bits of a mask. */
#define VEC_SIX 4
#define VEC_ACE 12

/* The top card of every five faces in a row. The ace also stands below the deck's lowest face. */
VEC_INLINE vec_lanes vec_straights(vec_lanes faces) {
    vec_lanes raised = faces + faces;
    if (VEC_HAS(VEC_SHORT_DECK))
        raised |= (faces >> (VEC_ACE - VEC_SIX)) & (1 << VEC_SIX);
    else if (!VEC_HAS(VEC_ACES_ONLY_HIGH))
        raised |= faces >> VEC_ACE;
    vec_lanes threes = faces & raised & (raised + raised);
    return threes & threes << 2;
}

/* What vec_tally finds out, and vec_score turns into a score. All but `longest` are masks. */
struct vec_tally {
    vec_lanes longest, twice, thrice, four, playing;
};

/* The top card of every straight that counts. */
VEC_INLINE vec_lanes vec_playing_straights(struct vec_tally tally) {
    vec_lanes straights = vec_straights(tally.playing);
    if (!VEC_HAS(VEC_THREE_BEATS_STRAIGHT))
        return straights;
    /* Three of a kind does not beat a straight flush. */
    return vec_zero_if(vec_any(vec_zero_if(vec_negative(tally.longest), tally.thrice)), straights);
}

/* Here and below, `size` is the number of cards in each hand, 5 to 7, and a constant. Five cards
 * all play, which saves the work of choosing. */
VEC_INLINE struct vec_tally vec_tally(struct vec_suits hands, int size) {
    vec_lanes c = hands.suit[0], d = hands.suit[1], h = hands.suit[2], s = hands.suit[3];

    /* With one taken off the count, five, six and seven cards read as the signed numbers -4, -3
     * and -2 in the top bits. */
    vec_lanes longest = vec_longest(hands) - VEC_ONE_CARD;
    vec_choice flush = vec_negative(longest);

    /* Add the suits face by face: a full adder for three of them, and then the fourth. */
    vec_lanes odd = vec_odd(c, d, h), most = vec_majority(c, d, h) & VEC_FACES;
    s &= VEC_FACES;
    vec_lanes twice = most | (odd & s), thrice = most & (odd | s), four = most & odd & s;
    vec_lanes once = odd | most | s;
    vec_lanes playing = (size == 5 ? once : vec_choose(flush, longest, once)) & VEC_FACES;
    return (struct vec_tally){longest, twice, thrice, four, playing};
}

/* A four, else the higher three, else the two higher pairs. Each is a smaller mask than those after
 * it. */
VEC_INLINE vec_lanes vec_group(struct vec_tally tally, int size) {
    vec_lanes group = vec_smaller(tally.thrice - 1, tally.twice - 1);
    if (size == 5)
        return group + 1;
    vec_lanes upper_pairs = vec_drop_lowest(tally.twice);
    group = vec_smaller(vec_smaller(tally.four - 1, vec_drop_lowest(tally.thrice) - 1), group);
    return vec_smaller_if(vec_overlap(upper_pairs, upper_pairs - 1), group, upper_pairs - 1) + 1;
}

/* What can play beside the group: of a full house only pairs, and of a flush its whole suit. */
VEC_INLINE vec_lanes vec_others(struct vec_tally tally, vec_lanes group, int size) {
    if (size == 5)
        return tally.playing & ~group;
    vec_lanes upper_pairs = vec_drop_lowest(tally.twice);
    vec_choice full = vec_negative((tally.four - 1) & ~((upper_pairs - 1) | (tally.thrice - 1)));
    return vec_choose(full, tally.twice, tally.playing) &
           ~vec_zero_if(vec_negative(tally.longest), group);
}

/* The minor half of a score. */
VEC_INLINE vec_lanes vec_minor(struct vec_tally tally, vec_lanes group, int size) {
    /* A straight is known by its top card alone. */
    vec_lanes straights = vec_playing_straights(tally);
    vec_lanes others = vec_choose(vec_any(straights), straights, vec_others(tally, group, size));

    /* Drop the lowest of those for each card over five, but never the last. A flush has spare
     * faces only as far as its suit is longer than five. */
    vec_lanes minor = others - 1;
    for (int spare = 1; spare <= size - 5; spare++) {
        others = vec_drop_lowest(others);
        minor = vec_smaller_if(vec_at_least(tally.longest, (spare - 4) * VEC_ONE_CARD), minor,
                               others - 1);
    }
    return minor;
}

VEC_INLINE struct vec_values vec_score(struct vec_tally tally, int size) {
    vec_choice flush = vec_negative(tally.longest),
               straight = vec_any(vec_playing_straights(tally));
    vec_lanes group = vec_group(tally, size);

    /* Five different faces leave too few cards for a full house or four of a kind, so nothing
     * better is overwritten by a flush or a straight. */
    vec_lanes major = vec_or_unless(group, vec_all(VEC_TWO_PAIR), vec_drop_lowest(tally.twice) - 1);
    major = vec_or_unless(major, vec_all(VEC_THREE), tally.thrice - 1);
    major = vec_or_unless(major, vec_all(VEC_FOUR), tally.four - 1);
    major = vec_larger_if(flush, major, vec_all(VEC_FLUSH));
    major = vec_larger_if(straight, major,
                          vec_choose(flush, vec_all(VEC_STRAIGHT_FLUSH), vec_all(VEC_STRAIGHT)));
    return (struct vec_values){major, vec_minor(tally, group, size)};
}

VEC_INLINE struct vec_five vec_best_five(struct vec_tally tally, int size) {
    vec_choice flush = vec_negative(tally.longest),
               straight = vec_any(vec_playing_straights(tally));
    vec_lanes group = vec_group(tally, size), kickers = vec_minor(tally, group, size) + 1;

    vec_lanes rank = vec_smaller(tally.twice, vec_all(1));
    rank += vec_smaller(vec_drop_lowest(tally.twice), vec_all(1));
    rank *= vec_smaller(tally.thrice, vec_all(1)) * 2 + 1;
    rank = vec_larger_if(vec_any(tally.four), rank, vec_all(VEC_IS_FOUR));
    rank = vec_larger_if(flush, rank, vec_all(VEC_IS_FLUSH));
    rank =
        vec_larger_if(straight, rank,
                      vec_choose(flush, vec_all(VEC_IS_STRAIGHT_FLUSH), vec_all(VEC_IS_STRAIGHT)));
    return (struct vec_five){rank, vec_zero_if(flush, vec_zero_if(straight, group)), kickers};
}

VEC_INLINE vec_lanes vec_class(struct vec_tally tally, int size) {
    return vec_class_of_five(vec_best_five(tally, size));
}

static inline pet_rank vec_rank(uint32_t score) {
    unsigned major = score >> 16;
    return major == VEC_STRAIGHT_FLUSH ? rStraightFlush
           : major == VEC_FLUSH        ? rFlush
           : major == VEC_STRAIGHT     ? rStraight
           : major >= VEC_FOUR         ? rFourOfaKind
           : major >= VEC_FULL_HOUSE   ? rFullHouse
           : major >= VEC_THREE        ? rThreeOfaKind
           : major >= VEC_TWO_PAIR     ? rTwoPair
           : major                     ? rPair
                                       : rHighCard;
}

static inline void vec_decode(uint64_t hand, uint32_t score, int *out) {
    pet_rank rank = vec_rank(score);
    int has_group = rank != rStraight && rank != rFlush && rank != rStraightFlush;
    uint8_t faces[5] = {0};
    five_faces(rank, has_group ? score >> 16 & VEC_FACES : 0, (score + 1) & VEC_FACES, faces);
    if (VEC_HAS(VEC_SHORT_DECK) && faces[4] < VEC_SIX) /* the straight from nine down to ace */
        faces[4] = VEC_ACE;
    five_pick(hand, rank, faces, out);
}

#endif
