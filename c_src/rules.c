/* The inner loops of testbed/poker/rules, whose NumPy code gives the same results more slowly.
 *
 * Nothing here knows how hands rank. The oracle passes in the lookup tables that it has built from
 * the rules, so it shares no code with any evaluator. `compiled.py` loads this file.
 *
 * A row is copied as a whole word, which may be longer than the row. So each array of rows that
 * is written here needs SPARE_BYTES after its end.
 */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSSE3__
#include <tmmintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))

enum { FACES = 13, SUITS = 4, DECK = FACES * SUITS, PATTERN = (1 << FACES) - 1 };
enum { WORD = 8, LONGEST_HAND = 16, SPARE_BYTES = 64 };

INLINE size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
INLINE unsigned larger(unsigned a, unsigned b) { return a > b ? a : b; }

/* ---- Dealing: each function does the work of its namesake in `dealing.py` ---- */

enum { ROWS = 128, FRACTION_BITS = 26 };

/* Chris Wellons's hash "triple32", with a key mixed in at two places. */
INLINE uint32_t random_bits(uint32_t x, uint32_t first_key, uint32_t second_key) {
    x += first_key;
    x = (x ^ x >> 17) * 0xED5AD4BB + second_key;
    x = (x ^ x >> 11) * 0xAC4C1B51;
    x = (x ^ x >> 15) * 0x31848BAB;
    return x ^ x >> 14;
}

/* Two picks, from `left` cards and then one fewer, as digits of a fraction. Returns what is left of
 * the fraction. If that is below 2^FRACTION_BITS modulo the number of pairs, the picks are one of
 * the surplus that would make some pairs likelier than others (Lemire's test). */
INLINE uint32_t pick_two(uint32_t bits, uint32_t left, uint8_t *first, uint8_t *second) {
    const uint32_t fraction = (1 << FRACTION_BITS) - 1;
    uint32_t x = (bits >> (32 - FRACTION_BITS)) * left;
    *first = x >> FRACTION_BITS;
    x = (x & fraction) * (left - 1);
    *second = x >> FRACTION_BITS;
    return x & fraction;
}

/* Each row starts with `blank` bytes that the caller will fill. */
void deal_series(const uint32_t *keys, size_t lowest_face, size_t faces, size_t blank, size_t size,
                 size_t count, uint8_t *rows) {
    uint8_t columns[DECK + 2 * WORD][ROWS] = {{0}}, (*picks)[ROWS] = columns + blank;
    const uint8_t suit = faces, gap = FACES - faces;
    const size_t width = blank + size;
    for (size_t start = 0; start < count; start += ROWS) {
        for (size_t step = 0; step < size; step += 2) {
            const uint32_t left = SUITS * faces - step, first = keys[step], second = keys[step + 1];
            const uint32_t surplus = (1 << FRACTION_BITS) % (left * (left - 1));
            uint8_t *restrict one = picks[step], *restrict other = picks[step + 1];
            uint32_t least = UINT32_MAX;
            for (uint32_t row = 0; row < ROWS; row++) {
                uint32_t bits = random_bits((uint32_t)start + row, first, second);
                uint32_t rest = pick_two(bits, left, one + row, other + row);
                least = rest < least ? rest : least;
            }
            for (uint32_t row = 0; row < ROWS && least < surplus; row++) {
                uint32_t number = (uint32_t)start + row, key = second;
                while (pick_two(random_bits(number, first, key), left, one + row, other + row) <
                       surplus)
                    key++;
            }
            for (int row = 0; row < ROWS; row++)
                one[row] += step, other[row] += step + 1;
        }
        for (size_t later = size; later--;) {
            uint8_t places[ROWS];
            memcpy(places, picks[later], ROWS);
            for (size_t step = later; step--;)
                for (int row = 0; row < ROWS; row++)
                    places[row] = places[row] == picks[step][row] ? (uint8_t)step : places[row];
            for (int row = 0; row < ROWS; row++) {
                const uint8_t place = places[row];
                picks[later][row] = place + (uint8_t)lowest_face + (place >= suit ? gap : 0) +
                                    (place >= (uint8_t)(2 * suit) ? gap : 0) +
                                    (place >= (uint8_t)(3 * suit) ? gap : 0);
            }
        }
        /* A row's last word may run into the next row, so the first words are written last. */
        const size_t wanted = smaller(count - start, ROWS);
        for (size_t word = (width + WORD - 1) / WORD; word--;) {
            uint8_t words[ROWS][WORD], (*some)[ROWS] = columns + WORD * word;
            for (int row = 0; row < ROWS; row++)
                for (int column = 0; column < WORD; column++)
                    words[row][column] = some[column][row];
            for (size_t row = 0; row < wanted; row++)
                memcpy(rows + (start + row) * width + WORD * word, words[row], WORD);
        }
    }
}

/* `tails` needs SPARE_BYTES too. Each head takes as many of the first tails as its count says. */
void hands_of_heads(const uint8_t *heads, size_t head_count, size_t head_size,
                    const int64_t *counts, const uint8_t *tails, size_t tail_size, uint8_t *hands) {
    for (size_t n = 0; n < head_count; n++) {
        uint8_t head[LONGEST_HAND] = {0};
        memcpy(head, heads + n * head_size, head_size);
        for (int64_t tail = 0; tail < counts[n]; tail++, hands += head_size + tail_size) {
            memcpy(hands, head, LONGEST_HAND);
            memcpy(hands + head_size, tails + tail * tail_size, LONGEST_HAND);
        }
    }
}

/* Every seat is copied, since a loop over the players alone would end unpredictably. So `hands`
 * also needs room for the empty seats of the last table, and `tables` needs SPARE_BYTES. */
void hands_of_tables(const uint8_t *tables, size_t count, size_t board_size, size_t hole_cards,
                     size_t seats, uint8_t *hands) {
    const size_t size = board_size + hole_cards, width = 1 + board_size + seats * hole_cards;
    for (; count--; hands += tables[0] * size, tables += width)
        for (size_t player = 0; player < seats; player++) {
            memcpy(hands + player * size, tables + 1, WORD);
            memcpy(hands + player * size + board_size,
                   tables + 1 + board_size + player * hole_cards, WORD);
        }
}

/* It returns the number of tables. `hands` needs SPARE_BYTES. It works in `holes`, which has room
 * for the hole cards of `count + seats` hands, and in `firsts`, which has `count + 1` numbers. */
int tables_of_hands(const uint8_t *hands, size_t count, size_t board_size, size_t hole_cards,
                    size_t seats, uint8_t *restrict holes, uint32_t *restrict firsts,
                    uint8_t *restrict tables) {
    const size_t size = board_size + hole_cards, all_holes = seats * hole_cards;
    uint64_t board_mask = 0, last_board = 0;
    memset(&board_mask, 0xFF, board_size);
    size_t table_count = 0, full_at = 0;
    for (size_t n = 0; n < count; n++) {
        uint64_t board;
        memcpy(&board, hands + n * size, WORD);
        memcpy(holes + n * hole_cards, hands + n * size + board_size, WORD);
        if ((board ^ last_board) & board_mask || n == full_at) {
            firsts[table_count++] = n;
            full_at = n + seats;
        }
        last_board = board;
    }
    memset(holes + count * hole_cards, 0, all_holes);
    firsts[table_count] = count;
    for (size_t n = 0; n < table_count; n++, tables += 1 + board_size + all_holes) {
        const uint8_t *from = holes + firsts[n] * hole_cards;
        tables[0] = firsts[n + 1] - firsts[n];
        memcpy(tables + 1, hands + firsts[n] * size, WORD);
        memcpy(tables + 1 + board_size, from, SPARE_BYTES / 2);
        if (all_holes > SPARE_BYTES / 2)
            memcpy(tables + 1 + board_size, from, SPARE_BYTES);
    }
    return table_count;
}

void reordered(const uint8_t *hands, size_t count, size_t size, const uint8_t *order, size_t run,
               uint8_t *restrict result) {
    for (size_t start = 0; start < count; start += 2 * run, order += size) {
        const size_t middle = size * smaller(start + run, count);
        size_t at = size * start;
#ifdef __SSSE3__
        uint8_t places[LONGEST_HAND] = {0};
        memcpy(places, order, size);
        const __m128i shuffle = _mm_loadu_si128((const __m128i *)places);
        for (; at + LONGEST_HAND <= middle; at += size) {
            const __m128i cards = _mm_loadu_si128((const __m128i *)(hands + at));
            _mm_storeu_si128((__m128i *)(result + at), _mm_shuffle_epi8(cards, shuffle));
        }
#endif
        for (; at < middle; at += size)
            for (size_t column = 0; column < size; column++)
                result[at + column] = hands[at + order[column]];
        memcpy(result + at, hands + at, size * smaller(start + 2 * run, count) - at);
    }
}

/* ---- The oracle ----
 *
 * Each function takes the tables of an oracle's `_lookup_in_c`, of which `_with_face` numbers
 * the combinations of faces. Rows that are not hands get wrong classes, but read nothing outside.
 */

typedef const uint16_t *const *restrict Tables;

static uint8_t face_of[256];
static uint64_t bit_of[256];
static uint32_t suit_digit[256]; /* the sum over some cards counts each suit in a hex digit */

__attribute__((constructor)) static void describe_cards(void) {
    for (int card = 0; card < DECK; card++) {
        face_of[card] = card % FACES;
        bit_of[card] = (uint64_t)1 << card;
        suit_digit[card] = 1 << 4 * (card / FACES);
    }
}

/* Two cards of all the rows at a time. One row's lookups would each wait for the last. */
INLINE void face_numbers(Tables with_face, const uint8_t *hands, size_t rows, size_t width,
                         size_t size, uint16_t *restrict numbers) {
    for (size_t row = 0; row < rows; row++)
        numbers[row] = size % 2 ? with_face[0][face_of[hands[row * width]]] : 0;
    for (size_t n = size % 2; n < size; n += 2)
        for (size_t row = 0; row < rows; row++) {
            const uint8_t *cards = hands + row * width + n;
            const size_t number = with_face[n][(size_t)numbers[row] * FACES + face_of[cards[0]]];
            numbers[row] = with_face[n + 1][number * FACES + face_of[cards[1]]];
        }
}

/* The top bit of a suit's hex digit is set if there are at least so many cards of that suit. */
INLINE unsigned suits_with(unsigned least, const uint8_t *cards, size_t size) {
    unsigned digits = 0x1111 * (8 - least);
    for (size_t n = 0; n < size; n++)
        digits += suit_digit[cards[n]];
    return digits & 0x8888;
}

INLINE size_t pattern_in(unsigned suit, const uint8_t *cards, size_t size) {
    uint64_t held = 0;
    for (size_t n = 0; n < size; n++)
        held |= bit_of[cards[n]];
    return held >> FACES * suit & PATTERN;
}

/* The last of the steps of `_with_face` leads to the class itself. Then come the flushes. */
INLINE void any_five_of(size_t size, Tables tables, const uint8_t *hands, size_t rows,
                        uint16_t *restrict classes) {
    face_numbers(tables, hands, rows, size, size, classes);
    for (size_t row = 0; row < rows; row++, hands += size) {
        const unsigned suits = suits_with(5, hands, size);
        if (suits) {
            const unsigned flush = tables[size][pattern_in(__builtin_ctz(suits) / 4, hands, size)];
            classes[row] = size == 5 ? flush : larger(classes[row], flush);
        }
    }
}

/* A row of pairs has two faces in only one order, so that more of the table stays in cache. */
enum { OTHER_SUIT = FACES, PAIRS = (FACES + 1) * (FACES + 2) / 2 };
static uint8_t pair_numbers[FACES + 1][16];

__attribute__((constructor)) static void number_pairs(void) {
    for (unsigned one = 0; one <= FACES; one++)
        for (unsigned other = 0; other <= FACES; other++) {
            const unsigned high = larger(one, other);
            pair_numbers[one][other] = high * (high + 1) / 2 + smaller(one, other);
        }
}

INLINE unsigned best_pair(const uint16_t *pairs, const size_t *faces, size_t size) {
    unsigned best = 0;
    for (size_t first = 1; first < size; first++)
        for (size_t second = 0; second < first; second++)
            best = larger(best, pairs[pair_numbers[faces[first]][faces[second]]]);
    return best;
}

/* After `_with_face` come the unsuited pairs, and the suited ones. */
INLINE void two_hole_cards_of(size_t size, Tables tables, const uint8_t *hands, size_t rows,
                              uint16_t *restrict classes) {
    enum { BOARD = 5, MOST_HELD = 6, UNSUITED_PAIRS = PAIRS - FACES - 1, IN_A_CACHE_LINE = 32 };
    const size_t held = size - BOARD;
    size_t faces[MOST_HELD], flush_count = 0;
    uint16_t flush_rows[ROWS], flush_suits[ROWS];
    face_numbers(tables, hands, rows, size, BOARD, classes);
    for (size_t row = 0; row < rows; row++) {
        for (int pair = 0; pair < UNSUITED_PAIRS; pair += IN_A_CACHE_LINE)
            __builtin_prefetch(tables[BOARD] + classes[row] * UNSUITED_PAIRS + pair);
        const uint8_t *board = hands + row * size;
        const unsigned suits = suits_with(3, board, BOARD) & suits_with(2, board + BOARD, held);
        flush_rows[flush_count] = row;
        flush_suits[flush_count] = suits;
        flush_count += suits != 0;
    }
    for (size_t row = 0; row < rows; row++) {
        for (size_t card = 0; card < held; card++)
            faces[card] = face_of[hands[row * size + BOARD + card]];
        classes[row] = best_pair(tables[BOARD] + classes[row] * UNSUITED_PAIRS, faces, held);
    }
    for (size_t n = 0; n < flush_count; n++) {
        const unsigned row = flush_rows[n], suit = __builtin_ctz(flush_suits[n]) / 4;
        const uint8_t *board = hands + row * size, *hole = board + BOARD;
        for (size_t card = 0; card < held; card++)
            faces[card] = smaller((uint8_t)(hole[card] - FACES * suit), OTHER_SUIT);
        const uint16_t *pairs = tables[BOARD + 1] + pattern_in(suit, board, BOARD) * PAIRS;
        classes[row] = larger(classes[row], best_pair(pairs, faces, held));
    }
}

/* Defines a function for hands of three sizes, with loops that are unrolled for each. */
#define FOR_SIZES_FROM(least, name)                                                                \
    void name(Tables tables, const uint8_t *hands, size_t count, size_t size, uint16_t *classes) { \
        for (size_t start = 0; start < count; start += ROWS, hands += ROWS * size) {               \
            const size_t rows = smaller(count - start, ROWS);                                      \
            if (size == least)                                                                     \
                name##_of(least, tables, hands, rows, classes + start);                            \
            else if (size == least + 1)                                                            \
                name##_of(least + 1, tables, hands, rows, classes + start);                        \
            else                                                                                   \
                name##_of(least + 2, tables, hands, rows, classes + start);                        \
        }                                                                                          \
    }

FOR_SIZES_FROM(5, any_five)
FOR_SIZES_FROM(9, two_hole_cards)

/* The one table has the class of each row of `combinations_of(DECK, 4)`. */
void any_four(Tables tables, const uint8_t *hands, size_t count, size_t size, uint16_t *classes) {
    enum { LAST_ROW = DECK * (DECK - 1) * (DECK - 2) * (DECK - 3) / 24 - 1 };
    static const unsigned factorials[] = {1, 2, 6, 24};
    unsigned rows_before[4][64];
    for (unsigned card = 0; card < 64; card++)
        for (unsigned n = 0, product = 1; n < 4; n++)
            rows_before[n][card] = (product *= card - n) / factorials[n];
    for (size_t n = 0; n < count; n++, hands += size) {
        uint64_t held = (uint64_t)0xF << DECK; /* so that a row which is no hand has four bits */
        unsigned row = 0;
        for (int card = 0; card < 4; card++)
            held |= bit_of[hands[card]];
        for (int card = 0; card < 4; card++, held &= held - 1)
            row += rows_before[card][__builtin_ctzll(held)];
        classes[n] = tables[0][smaller(row, LAST_ROW)];
    }
}

/* `_block` in any_five.py: puts two cards in front of each tail, and finds the hand's class. */
void complete_tails(size_t first, size_t second, uint8_t *restrict hands, size_t count, size_t size,
                    const uint16_t *by_faces, const uint16_t *faces, const uint16_t *by_flush,
                    const uint16_t *flushes, uint16_t *restrict classes) {
    const uint8_t top[] = {first, second};
    for (size_t n = 0; n < count; n++) {
        memcpy(hands + n * size, top, sizeof top);
        classes[n] = larger(by_faces[faces[n]], by_flush[flushes[n]]);
    }
}

/* ---- Arrays of classes and cards ---- */

/* An item of the table has four bytes or eight. */
void take(const void *table, size_t item_bytes, const uint16_t *classes, size_t count,
          void *restrict found) {
    for (size_t n = 0; n < count; n++)
        if (item_bytes == 4)
            ((uint32_t *)found)[n] = ((const uint32_t *)table)[classes[n]];
        else
            ((uint64_t *)found)[n] = ((const uint64_t *)table)[classes[n]];
}

void count_each(const uint16_t *classes, size_t count, int64_t *counts) {
    for (size_t n = 0; n < count; n++)
        counts[classes[n]]++;
}

uint64_t card_total(const uint8_t *cards, size_t count) {
    enum { RUN = 256 }; /* its sum fits in 16 bits, of which a vector holds many */
    uint64_t sum = 0;
    for (; count >= RUN; count -= RUN, cards += RUN) {
        uint16_t part = 0;
        for (int n = 0; n < RUN; n++)
            part += cards[n];
        sum += part;
    }
    while (count--)
        sum += cards[count];
    return sum;
}
