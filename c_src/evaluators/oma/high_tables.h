/* The tables for one high hand at a time. They serve any number of hole cards. */
#ifndef OMA_HIGH_TABLES_H
#define OMA_HIGH_TABLES_H

#include "../class_list.h"
#include "values.h"

/* The key of some cards is the sum of their faces' keys. It counts each face in a digit of base 6:
 * those from the two to the seven in its lower 16 bits, and the rest above. */
enum { OMA_LOWER_KEYS = 5 * 7776 + 1, OMA_UPPER_KEYS = 5 * 46656 + 1 };
static const uint64_t oma_face_keys[13] = {
    1,       6,        36,        216,        1296,       7776,          1 << 16,
    6 << 16, 36 << 16, 216 << 16, 1296 << 16, 7776 << 16, 46656ull << 16};

/* The multisets of five faces are numbered so that those with the same upper faces are together. A
 * number is where they start, plus a place among them that depends only on the lower faces. */
enum { OMA_MULTISETS = 6188 };
static uint16_t oma_starts[OMA_UPPER_KEYS], oma_places[OMA_LOWER_KEYS];

OMA_INLINE unsigned oma_multiset(uint64_t key) {
    return oma_starts[key >> 16] + oma_places[key & 0xFFFF];
}

/* For the faces of a board and of two hole cards, the best class that is not a flush. There is one
 * board to spare, as entries are read a vector at a time. */
typedef uint16_t oma_by_pair[13][13];
static oma_by_pair oma_unsuited[OMA_MULTISETS + 1];

static oma_value oma_class_values[CLASS_COUNT + 1];

/* By the faces that one side has in a suit, its part of a flush's value, or 0 if they are too few.
 * A flush's major half is free, so it marks the top card of each straight that the side has its
 * share of. Two parts have a bit in common only if they make a straight flush. */
static oma_value oma_board_flushes[CLASS_MASKS], oma_hole_flushes[CLASS_MASKS];
enum { OMA_STRAIGHT_MARKS = OMA_FACES << OMA_MAJOR_SHIFT };

/* Steps to the next list of faces that never falls, from all twos. Returns 0 after all aces. */
static inline int oma_next_faces(int *faces, int count) {
    int place = 0;
    while (place < count && faces[place] == (place + 1 < count ? faces[place + 1] : 12))
        faces[place++] = 0;
    return place < count && ++faces[place];
}

static inline uint64_t oma_key_of(const int *faces, int count) {
    uint64_t key = 0;
    for (int i = 0; i < count; i++)
        key += oma_face_keys[faces[i]];
    return key;
}

/* The class of five cards of mixed suits, or 0 for five of one face. */
static inline uint16_t oma_class_of_faces(const int faces[5]) {
    uint64_t counts = 0;
    for (int i = 0; i < 5; i++)
        counts += 1ull << 4 * faces[i];
    return counts == 5ull << 4 * faces[0] ? 0 : class_of_counts(counts);
}

/* Numbers the multisets, and gives the class of each. */
static inline void oma_number_multisets(uint16_t classes[OMA_MULTISETS]) {
    int faces[5] = {0}, number = 0;
    uint64_t upper = 0;
    do {
        uint64_t key = oma_key_of(faces, 5);
        if (key >> 16 != upper) {
            upper = key >> 16;
            oma_starts[upper] = number;
        }
        oma_places[key & 0xFFFF] = number - oma_starts[upper];
        classes[number++] = oma_class_of_faces(faces);
    } while (oma_next_faces(faces, 5));
}

/* Lets the three faces with this key play on every board that has them. */
static inline void oma_offer_three(uint64_t key, const uint16_t classes[OMA_MULTISETS]) {
    oma_by_pair offer;
    for (int a = 0; a < 13; a++)
        for (int b = 0; b < 13; b++)
            offer[a][b] = classes[oma_multiset(key + oma_face_keys[a] + oma_face_keys[b])];

    int others[2] = {0};
    do {
        uint16_t (*best)[13] = oma_unsuited[oma_multiset(key + oma_key_of(others, 2))];
        for (int a = 0; a < 13; a++)
            for (int b = 0; b < 13; b++)
                best[a][b] = offer[a][b] > best[a][b] ? offer[a][b] : best[a][b];
    } while (oma_next_faces(others, 2));
}

static inline void oma_fill_unsuited(void) {
    uint16_t classes[OMA_MULTISETS];
    oma_number_multisets(classes);
    int faces[3] = {0};
    do {
        oma_offer_three(oma_key_of(faces, 3), classes);
    } while (oma_next_faces(faces, 3));
}

/* `share` is the number of this side's cards that play. */
static inline oma_value oma_flush_part(unsigned faces, int share) {
    if (__builtin_popcount(faces) < share)
        return 0;
    unsigned straights = 0, with_low_ace = faces << 1 | faces >> 12;
    for (int top = 3; top < 13; top++)
        if (__builtin_popcount(with_low_ace >> (top - 3) & 31) >= share)
            straights |= 1u << top;
    return straights << OMA_MAJOR_SHIFT | class_top(faces, share);
}

static inline void oma_fill_suited(void) {
    for (unsigned faces = 0; faces < CLASS_MASKS; faces++) {
        oma_value hole = oma_flush_part(faces, 2);
        oma_hole_flushes[faces] = hole ? oma_pack(rFlush, 0, 0) | hole : 0;
        oma_board_flushes[faces] = oma_flush_part(faces, 3);
    }
}

#endif
