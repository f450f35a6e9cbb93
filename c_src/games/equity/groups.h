/* Sorts a range's hands into groups, which are alike in the cards that the dealer tracks.
 *
 * A state says which tracked cards the earlier players have taken. It is a number with a digit for
 * each tracked card, 0 or 1. Or else whole faces are tracked, and a digit from 0 to 4 says only how
 * many cards of a face are taken. That needs far fewer states, and loses little if the ranges treat
 * suits alike. It is only for hands of two cards. */
#pragma once
#include <stdlib.h>

#include "matchup.h"
#include "random.h"

enum { FACE_DIGITS = 5 };

struct tracking {
    int by_face;
    uint64_t cards;
    uint32_t states, places[FULL_DECK]; /* the place value of each tracked card's digit */
};

static inline struct tracking track_nothing(int by_face) {
    return (struct tracking){.by_face = by_face, .states = 1};
}

/* The cards that share a digit with this one. */
static inline uint64_t tracked_with(const struct tracking *tracking, int card) {
    return tracking->by_face ? ALL_TWOS << card % 13 : 1ull << card;
}

static void track(struct tracking *tracking, int card) {
    tracking->cards |= tracked_with(tracking, card);
    for (uint64_t rest = tracked_with(tracking, card); rest; rest &= rest - 1)
        tracking->places[lowest_card(rest)] = tracking->states;
    tracking->states *= tracking->by_face ? FACE_DIGITS : 2;
}

/* What a group needs when faces are tracked. A hand is free if none of its tracked cards is taken.
 * The state does not tell the weight of the free hands, but it does tell a bound on that. */
struct face_bounds {
    uint64_t cards; /* those in the deck with the group's tracked faces */
    int faces[2];   /* the same one twice, if there are fewer */
    double most_free[FACE_DIGITS][FACE_DIGITS]; /* by the digits of those faces */
    double part_free[256];                      /* the true weight over its bound, by suits_taken */
};

struct group {
    uint32_t step; /* what each of its hands adds to the state */
    uint32_t size;
    const struct column *hands; /* an alias table of their places in the range */
    double weight;
    struct face_bounds *bounds; /* NULL unless faces are tracked */
};

/* Four bits for each of the two faces. The product moves bit 13 * suit to bit 39 + suit. */
static inline unsigned suits_taken(const struct face_bounds *bounds, uint64_t taken) {
    const uint64_t gather = 1ull << 39 | 1 << 27 | 1 << 15 | 1 << 3;
    unsigned suits = 0;
    for (int i = 0; i < 2; i++)
        suits |= (((taken & bounds->cards) >> bounds->faces[i] & ALL_TWOS) * gather >> 39 & 15)
                 << 4 * i;
    return suits;
}

/* The weight of the group's free hands in this state, or a bound on it if faces are tracked. */
static inline double most_free(const struct group *group, const struct tracking *tracking,
                               uint32_t state) {
    if (!tracking->by_face || !group->step)
        return group->step & state ? 0 : group->weight;
    const int *faces = group->bounds->faces;
    return group->bounds->most_free[state / tracking->places[faces[0]] % FACE_DIGITS]
                                   [state / tracking->places[faces[1]] % FACE_DIGITS];
}

/* `hands` are the group's columns before alias_build, and `tracked` the tracked cards of one. */
static void find_bounds(struct face_bounds *bounds, const struct column *hands, int size,
                        struct range range, uint64_t tracked, uint64_t deck) {
    *bounds = (struct face_bounds){0};
    if (tracked) {
        bounds->faces[0] = lowest_card(tracked) % 13;
        bounds->faces[1] = (63 - __builtin_clzll(tracked)) % 13;
        bounds->cards = deck & (ALL_TWOS << bounds->faces[0] | ALL_TWOS << bounds->faces[1]);
    }
    uint64_t taken = 0;
    do { /* for each subset of the cards */
        unsigned suits = suits_taken(bounds, taken);
        double weight = 0,
               *most = &bounds->most_free[card_count(suits % 16)][card_count(suits / 16)];
        for (int i = 0; i < size; i++)
            weight += range.hands[hands[i].items[OWN]] & taken ? 0 : hands[i].weight;
        bounds->part_free[suits] = weight;
        *most = weight > *most ? weight : *most;
        taken = (taken - bounds->cards) & bounds->cards;
    } while (taken);
    for (unsigned suits = 0; suits < 256; suits++)
        if (bounds->part_free[suits] > 0)
            bounds->part_free[suits] /=
                bounds->most_free[card_count(suits % 16)][card_count(suits / 16)];
}

struct groups {
    int count;
    struct group *each;
    struct column *hands;
};

static inline uint32_t step_of(uint64_t hand, const struct tracking *tracking) {
    uint32_t step = 0;
    for (; hand; hand &= hand - 1)
        step += tracking->places[lowest_card(hand)];
    return step;
}

/* While they are sorted, the columns of hands hold their step in place of an alias. */
static int by_step(const void *first, const void *second) {
    const uint32_t *a = ((const struct column *)first)->items;
    const uint32_t *b = ((const struct column *)second)->items;
    int key = a[ALIAS] != b[ALIAS] ? ALIAS : OWN;
    return (a[key] > b[key]) - (a[key] < b[key]);
}

/* `stack` is for alias_build. Returns 0 if memory ran out. The groups must be freed in either case.
 */
static int groups_init(struct groups *groups, struct range range, uint64_t deck,
                       const struct tracking *tracking, uint32_t *stack) {
    *groups = (struct groups){0, malloc(range.size * sizeof *groups->each),
                              malloc(range.size * sizeof *groups->hands)};
    if (!groups->each || !groups->hands)
        return 0;
    struct column *end = groups->hands;
    for (int i = 0; i < range.size; i++)
        *end++ = (struct column){.weight = range.weights[i],
                                 .items = {i, step_of(range.hands[i], tracking)}};
    if (tracking->cards)
        qsort(groups->hands, end - groups->hands, sizeof *end, by_step);

    for (struct column *next = groups->hands; next < end;) {
        struct column *first = next;
        struct group *group = &groups->each[groups->count++];
        *group = (struct group){.step = first->items[ALIAS], .hands = first};
        for (; next < end && next->items[ALIAS] == group->step; next++, group->size++)
            next->items[ALIAS] = next->items[OWN];
        if (tracking->by_face) {
            if (!(group->bounds = malloc(sizeof *group->bounds)))
                return 0;
            uint64_t tracked = range.hands[first->items[OWN]] & tracking->cards;
            find_bounds(group->bounds, first, group->size, range, tracked, deck);
        }
        group->weight = alias_build(first, group->size, stack);
    }
    return 1;
}

static void groups_free(struct groups *groups) {
    for (int i = 0; i < groups->count; i++)
        free(groups->each[i].bounds);
    free(groups->each);
    free(groups->hands);
}
