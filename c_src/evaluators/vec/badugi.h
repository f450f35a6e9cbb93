/* VEC's kernel for badugi: of four cards, the most that differ in both face and suit, and then the
 * lowest. The smaller score wins.
 *
 * Each suit plays its lowest card. If two of those have the same face, only one counts, but a suit
 * with more cards can give way and play a higher one. Among four cards that can happen only once,
 * and only if the longest suit holds the shared face. It adds the lowest face not yet playing.
 *
 * The minor half of a score is the faces that play. The major half has a bit for each
 * card that does not. */
#ifndef VEC_BADUGI_H
#define VEC_BADUGI_H

#include "classes.h"

#define VEC_NO_SECOND 0x2000
#define VEC_NO_THIRD 0x4000
#define VEC_NO_FOURTH 0x8000

struct vec_tally {
    vec_lanes playing;
};

VEC_INLINE struct vec_tally vec_tally(struct vec_suits hands, int size) {
    (void)size;
    struct vec_suits lowest;
    for (int suit = 0; suit < 4; suit++)
        lowest.suit[suit] = vec_lowest(hands.suit[suit]);
    vec_lanes playing = vec_in_any(lowest);
    vec_lanes spare = vec_in_any(hands) & VEC_FACES & ~playing;
    vec_choice gives_way = vec_overlap(vec_longest(hands), vec_in_two(lowest));
    return (struct vec_tally){vec_choose(gives_way, playing | vec_lowest(spare), playing)};
}

/* Less one, an empty mask wraps round to all ones, and no other has any of the top three bits. */
VEC_INLINE struct vec_values vec_score(struct vec_tally tally, int size) {
    (void)size;
    vec_lanes from_second = vec_drop_lowest(tally.playing);
    vec_lanes from_third = vec_drop_lowest(from_second);
    vec_lanes fourth = vec_drop_lowest(from_third);
    vec_lanes major = ((from_second - 1) & VEC_NO_SECOND) | ((from_third - 1) & VEC_NO_THIRD) |
                      ((fourth - 1) & VEC_NO_FOURTH);
    return (struct vec_values){major, tally.playing};
}

VEC_INLINE vec_lanes vec_class(struct vec_tally tally, int size) {
    enum {
        ones = 13,
        twos = VEC_CHOOSE_2(13),
        threes = VEC_CHOOSE_3(13),
        fours = VEC_CHOOSE_4(13)
    };
    /* By the top three bits of the major half: the classes of the hands with more cards. */
    static const uint16_t longer[16] = {
        0, 0, 0, 0, fours, 0, fours + threes, fours + threes + twos};
    vec_lanes better = vec_look_up(longer, vec_score(tally, size).major >> 13);
    return ones + twos + threes + fours - better - vec_take_ordinal(&tally.playing, 4);
}

static inline pet_rank vec_rank(uint32_t score) {
    (void)score;
    return rHighCard;
}

/* Finds a card for each of `faces`, all in different suits of `hand`, and says whether it could. */
static inline int vec_match_suits(uint64_t hand, unsigned faces, int *out) {
    if (!faces)
        return 1;
    int bit = __builtin_ctz(faces);
    for (int suit = 0; suit < 4; suit++) {
        uint64_t in_suit = hand & 0xFFFFull << 16 * suit;
        if ((in_suit >> (16 * suit + bit) & 1) &&
            vec_match_suits(hand ^ in_suit, faces & (faces - 1), out + 1)) {
            *out = vec_card_at(suit, bit);
            return 1;
        }
    }
    return 0;
}

static inline void vec_decode(uint64_t hand, uint32_t score, int *out) {
    vec_match_suits(hand, score & VEC_FACES, out);
}

#endif
