/* What VEC needs to know of the variant that it is compiled for. With none named, that is hold'em.
 *
 * VEC_RANKING names the header with the kernel. Each of those defines the same five functions.
 * vec_tally and vec_score are the two halves of the work on a vector of hands, and vec_class is
 * another second half, which gives classes. vec_rank and vec_decode read one score. */
#ifndef VEC_VARIANT_H
#define VEC_VARIANT_H

#ifdef PET_CARDS
#define VEC_CARDS PET_CARDS
#else
#define VEC_CARDS 7
#endif

/* Where the rules differ from those of hold'em. */
enum {
    VEC_ACES_LOW = 1 << 0,       /* the ace is the lowest face, and has bit 0 of a suit */
    VEC_ACES_ONLY_HIGH = 1 << 1, /* the ace cannot start a straight */
    VEC_LOW_WINS = 1 << 2,       /* the smaller score wins, so a value is its complement */
    VEC_FACES_ONLY = 1 << 3,     /* suits do not matter, so their cards need not be counted */
    VEC_SHORT_DECK = 1 << 4,     /* the six is the lowest face, and a flush beats a full house */
    VEC_THREE_BEATS_STRAIGHT = 1 << 5,
};

#define VEC_HIGH 1
#define VEC_RAZZ 2
#define VEC_EIGHT 3
#define VEC_BADUGI 4

#if defined(PET_VARIANT_SHORT_DECK)
#define VEC_RANKING VEC_HIGH
#define VEC_RULES VEC_SHORT_DECK
#elif defined(PET_VARIANT_SHORT_DECK_TRIPS)
#define VEC_RANKING VEC_HIGH
#define VEC_RULES (VEC_SHORT_DECK | VEC_THREE_BEATS_STRAIGHT)
#elif defined(PET_VARIANT_DEUCE_SEVEN)
#define VEC_RANKING VEC_HIGH
#define VEC_RULES (VEC_ACES_ONLY_HIGH | VEC_LOW_WINS)
#elif defined(PET_VARIANT_RAZZ)
#define VEC_RANKING VEC_RAZZ
#define VEC_RULES (VEC_ACES_LOW | VEC_LOW_WINS | VEC_FACES_ONLY)
#elif defined(PET_VARIANT_STUD_LOW)
#define VEC_RANKING VEC_EIGHT
#define VEC_RULES (VEC_ACES_LOW | VEC_LOW_WINS | VEC_FACES_ONLY)
#elif defined(PET_VARIANT_BADUGI)
#define VEC_RANKING VEC_BADUGI
#define VEC_RULES (VEC_ACES_LOW | VEC_LOW_WINS)
#else
#define VEC_RANKING VEC_HIGH
#define VEC_RULES 0
#endif

#define VEC_HAS(rule) ((VEC_RULES & (rule)) != 0)

#endif
