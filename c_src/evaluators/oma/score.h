/* The value of a high hand in every lane, without a branch and without trying pairs of hole cards.
 *
 * The masks are tally.h's. A mask also serves as a condition, which holds unless it is empty. */
#ifndef OMA_SCORE_H
#define OMA_SCORE_H

#include "tally.h"
#include "values.h"

/* The high and low halves of the values, each with its bits in reverse. */
struct oma_halves {
    oma_words major, minor;
};

OMA_INLINE oma_words oma_code(pet_rank rank) {
    int code = rank - rPair;
    return oma_all((code & 1) << 2 | (code & 2) | (code & 4) >> 2);
}

OMA_INLINE oma_words oma_best(oma_words faces) { return faces & -faces; }
OMA_INLINE oma_words oma_drop_best(oma_words faces) { return faces & (faces - 1); }
OMA_INLINE oma_words oma_drop_best_unless(oma_words test, oma_words faces) {
    return faces & oma_less_one_unless(test, faces);
}

/* The top card of every straight: five faces in a row, of which the board has at least three and
 * the hole at least two. A face that both have comes from whichever is short. */
OMA_INLINE oma_words oma_straights(oma_words board, oma_words hole) {
    /* Bit f of mask n is the face n below f. The ace also stands below the two. */
    oma_words b = board >> 1 | board << 12, h = hole >> 1 | hole << 12;
    oma_words boards[5] = {board, b, b >> 1, b >> 2, b >> 3};
    oma_words holes[5] = {hole, h, h >> 1, h >> 2, h >> 3};
    oma_words tops = oma_count_five(boards).thrice & oma_count_five(holes).twice;
#pragma GCC unroll 5
    for (int n = 0; n < 5; n++)
        tops &= boards[n] | holes[n];
    return tops;
}

/* The best hand that is made of equal faces. `first` is the face of its largest group, and `second`
 * that of a pair beside it. `four` and `three` are conditions: there is a group of that size. */
struct oma_groups {
    oma_words first, second, four, three;
};

OMA_INLINE struct oma_groups oma_find_groups(struct oma_side board, struct oma_side hole) {
    oma_words shared = board.once & hole.once;
    oma_words fours = (board.thrice & hole.once) | (board.twice & hole.twice);

    /* The best group is the one to build on, but for two cases in which only a worse one leaves
     * cards for a pair. On K-K-5-5-5, K-9-9 plays fives full and not three kings. And on a board
     * without a pair, two shared faces beat any pair in the hole. */
    oma_words threes = board.thrice | (board.once & hole.twice) |
                       oma_unless(oma_when(board.thrice, hole.twice), board.twice & hole.once);
    oma_words pairs = shared | board.twice |
                      oma_unless(oma_unless(board.twice, oma_drop_best(shared)), hole.twice);
    oma_words first = oma_best(oma_choose(fours, fours, oma_choose(threes, threes, pairs)));

    /* A pair beside it takes two hole cards, or one card from each side, or two of the board. */
    oma_words seconds = oma_unless(first & hole.once, hole.twice) |
                        oma_unless(first & (hole.twice | board.thrice), shared ^ (shared & first)) |
                        oma_unless(first & board.twice, board.twice);
    return (struct oma_groups){first, oma_best(seconds), fours, threes};
}

/* The best of `faces`, one for each of the board's three cards that `groups` leaves over. */
OMA_INLINE oma_words oma_board_kickers(struct oma_side board, oma_words groups, oma_words faces) {
    oma_words one = groups & board.once, both = oma_drop_best(one), pair = groups & board.twice;
    oma_words rest = oma_drop_best_unless(one, faces);
    rest = oma_drop_best_unless(both | pair, rest);
    return faces ^ oma_drop_best_unless((groups & board.thrice) | oma_when(both, pair), rest);
}

/* The same for the two hole cards. */
OMA_INLINE oma_words oma_hole_kickers(struct oma_side hole, oma_words groups, oma_words faces) {
    oma_words one = groups & hole.once;
    oma_words rest = oma_drop_best_unless(one, faces);
    return faces ^ oma_drop_best_unless(oma_drop_best(one) | (groups & hole.twice), rest);
}

OMA_INLINE struct oma_halves oma_score(struct oma_tally tally) {
    struct oma_side board = tally.board, hole = tally.hole;
    struct oma_groups groups = oma_find_groups(board, hole);
    oma_words full_of = oma_when(groups.three, groups.second);
    oma_words beats_flush = groups.four | full_of;

    oma_words flush =
        oma_when(oma_drop_best(oma_drop_best(board.suited)), oma_drop_best(hole.suited));
    oma_words flush_plays = oma_unless(beats_flush, flush);

    /* A flush is five kickers from its suit. */
    oma_words grouped = oma_unless(flush_plays, groups.first | groups.second);
    oma_words board_faces = oma_choose(flush_plays, board.suited, board.once & ~grouped);
    oma_words hole_faces = oma_choose(flush_plays, hole.suited, hole.once & ~grouped);
    oma_words minor = full_of | oma_board_kickers(board, grouped, board_faces) |
                      oma_hole_kickers(hole, grouped, hole_faces);

    oma_words code = oma_when(groups.second, oma_code(rTwoPair));
    code = oma_choose(groups.three, oma_code(rThreeOfaKind), code);
    code = oma_choose(flush_plays, oma_code(rFlush), code);
    code = oma_choose(full_of, oma_code(rFullHouse), code);
    code = oma_choose(groups.four, oma_code(rFourOfaKind), code);
    oma_words major = code | (grouped ^ full_of);

    /* Beside a flush, only a straight in its suit matters. */
    oma_words straights = oma_straights(oma_choose(flush, board.suited, board.once),
                                        oma_choose(flush, hole.suited, hole.once));
    straights = oma_unless(oma_unless(flush, beats_flush), straights);
    code = oma_choose(flush, oma_code(rStraightFlush), oma_code(rStraight));
    return (struct oma_halves){oma_choose(straights, code, major),
                               oma_choose(straights, oma_best(straights), minor)};
}

#endif
