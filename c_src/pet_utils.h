/* The types that every PET evaluator shares. */

/* The guard has the original PET's name, so that a copy of its header beside an evaluator is
 * skipped instead of defining everything twice. */
#ifndef PETUTILS_H
#define PETUTILS_H

#include <stdio.h>

/* clang-format off */
typedef enum card_t {
    c2C, c3C, c4C, c5C, c6C, c7C, c8C, c9C, cTC, cJC, cQC, cKC, cAC,
    c2D, c3D, c4D, c5D, c6D, c7D, c8D, c9D, cTD, cJD, cQD, cKD, cAD,
    c2H, c3H, c4H, c5H, c6H, c7H, c8H, c9H, cTH, cJH, cQH, cKH, cAH,
    c2S, c3S, c4S, c5S, c6S, c7S, c8S, c9S, cTS, cJS, cQS, cKS, cAS
} pet_card;
/* clang-format on */

typedef enum rank_t {
    rInvalid,
    rHighCard,
    rPair,
    rTwoPair,
    rThreeOfaKind,
    rStraight,
    rFlush,
    rFullHouse,
    rFourOfaKind,
    rStraightFlush
} pet_rank;

/* 0 is the two and 12 the ace. */
static inline int petcard_value(int card) { return card % 13; }

/* 0 clubs, 1 diamonds, 2 hearts, 3 spades. */
static inline int petcard_suit(int card) { return card / 13; }

/* Names, for an evaluator's own debugging: by face, by suit and by pet_rank. */
/* clang-format off */
static const char *const pet_card_str[] = {
    "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Jack", "Queen", "King",
    "Ace"};
static const char *const pet_suit_str[] = {"Clubs", "Diamonds", "Hearts", "Spades"};
static const char *const pet_rank_str[] __attribute__((unused)) = {
    "Invalid", "High Card", "One Pair", "Two Pair", "Three of a Kind", "Straight", "Flush",
    "Full House", "Four of a Kind", "Straight Flush"};
/* clang-format on */

/* These write "AS" or "Ace of Spades" into `size` bytes, and return 0 if it fitted. */
static inline int pet_card_name(int card, char *out, int size) {
    char face = "23456789TJQKA"[petcard_value(card)], suit = pet_suit_str[petcard_suit(card)][0];
    return snprintf(out, size, "%c%c", face, suit) >= size;
}

static inline int pet_card_longname(int card, char *out, int size) {
    const char *face = pet_card_str[petcard_value(card)], *suit = pet_suit_str[petcard_suit(card)];
    return snprintf(out, size, "%s of %s", face, suit) >= size;
}

#endif
