/* VEC's kernel for razz: the lowest five of seven cards. The smaller score wins.
 *
 * The minor half of a score is the five lowest faces, or all of them if there are fewer. The major
 * half is a code and then the faces that must be repeated to make five cards:
 *
 *     five faces or more   nothing
 *     four                 the lowest pair
 *     three                the two lowest pairs: seven cards of three faces always have two
 *     two                  a full house, with three of the lower face: there are at least three
 *
 * So three or four of a kind never plays. Only vec_class also takes five or six cards. */
#ifndef VEC_RAZZ_H
#define VEC_RAZZ_H

#include "../five_cards.h"
#include "classes.h"

#define VEC_TWO_PAIR 0x2000
#define VEC_FULL_HOUSE 0x4000

/* The faces that are held at least once, twice and three times. */
struct vec_tally {
    vec_lanes once, twice, thrice;
};

VEC_INLINE struct vec_tally vec_tally(struct vec_suits hands, int size) {
    vec_lanes c = hands.suit[0], d = hands.suit[1], h = hands.suit[2], s = hands.suit[3];
    vec_lanes thrice = size < 7 ? vec_majority(c, d, h) & (vec_odd(c, d, h) | s) : vec_all(0);
    return (struct vec_tally){vec_in_any(hands) & VEC_FACES, vec_in_two(hands) & VEC_FACES,
                              thrice & VEC_FACES};
}

VEC_INLINE struct vec_values vec_score(struct vec_tally tally, int size) {
    (void)size;
    vec_lanes after[6] = {tally.once}; /* after[n]: the faces other than the lowest n */
    for (int n = 1; n <= 5; n++)
        after[n] = vec_drop_lowest(after[n - 1]);

    vec_lanes upper_pairs = vec_drop_lowest(tally.twice);
    vec_lanes pair = tally.twice ^ upper_pairs;
    vec_lanes two_pairs = tally.twice ^ vec_drop_lowest(upper_pairs);

    vec_lanes major =
        vec_choose(vec_any(after[2]), two_pairs | VEC_TWO_PAIR, pair | VEC_FULL_HOUSE);
    major = vec_choose(vec_any(after[3]), pair, major);
    major = vec_zero_if(vec_any(after[4]), major);
    return (struct vec_values){major, tally.once ^ after[5]};
}

VEC_INLINE vec_lanes vec_class(struct vec_tally tally, int size) {
    static const uint16_t ranks[16] = {0, VEC_IS_PAIR, VEC_IS_TWO_PAIR, VEC_IS_FULL_HOUSE};
    struct vec_values score = vec_score(tally, size);
    vec_lanes group = score.major & VEC_FACES;
    vec_lanes rank = vec_look_up(ranks, (score.major >> 13) + vec_smaller(group, vec_all(1)));
    if (size < 7) {
        /* If a second pair is wanted and missing, two pair becomes three of a kind, and a full
         * house four. Of a full house, the lower face may also lack a third card. */
        static const uint16_t with_one_pair[16] = {0, VEC_IS_PAIR, VEC_IS_TWO_PAIR + 1, 0,
                                                   0, 0,           VEC_IS_FOUR};
        vec_choice has_two_pairs = vec_any(vec_drop_lowest(tally.twice));
        rank = vec_choose(has_two_pairs, rank, vec_look_up(with_one_pair, rank));
        group = vec_choose(vec_overlap(score.major, vec_all(VEC_FULL_HOUSE)),
                           vec_lowest(tally.thrice), group);
    }
    return vec_class_of_five((struct vec_five){rank, group, score.minor & ~group});
}

static inline pet_rank vec_rank(uint32_t score) {
    unsigned major = score >> 16;
    return major & VEC_FULL_HOUSE ? rFullHouse
           : major & VEC_TWO_PAIR ? rTwoPair
           : major                ? rPair
                                  : rHighCard;
}

static inline void vec_decode(uint64_t hand, uint32_t score, int *out) {
    unsigned group = score >> 16 & VEC_FACES;
    five_decode(hand, vec_rank(score), group, score & VEC_FACES & ~group, out);
    for (int i = 0; i < 5; i++) /* five_decode takes a card's bit for its face */
        out[i] = vec_card_at(petcard_suit(out[i]), petcard_value(out[i]));
}

#endif
