/* For evaluate_tables: from tables to the rows of cards that evaluate_batch takes.
 *
 * A table is its number of players, the board, and the hole cards of each seat. A row is written
 * for every seat, and those of empty seats are overwritten by the next table's. So no branch
 * depends on the number of players, which the CPU could not predict. */
#ifndef TABLE_ROWS_H
#define TABLE_ROWS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSSE3__
#include <immintrin.h>
#elif defined(__ARM_NEON) && defined(__AARCH64EL__)
#include <arm_neon.h>
#define TABLE_NEON
#endif

#define TABLE_INLINE static inline __attribute__((always_inline))

enum { TABLE_BOARD = PET_CARDS - PET_HOLE_CARDS, TABLE_FIRST_HOLE = 1 + TABLE_BOARD };
enum { TABLE_BYTES = TABLE_FIRST_HOLE + PET_HOLE_CARDS * PET_SEATS };

/* The most rows that are made at once, which stay in the first-level cache; and the bytes that
 * they need, since the last vector that is stored may reach past them. */
enum { TABLE_MOST_ROWS = 1024, TABLE_ROOM = TABLE_MOST_ROWS * PET_CARDS + 64 };

/* Where in a table this byte of its rows comes from. */
TABLE_INLINE int table_source(int byte) {
    int seat = byte / PET_CARDS, place = byte % PET_CARDS;
    return 1 + place + (place < TABLE_BOARD ? 0 : PET_HOLE_CARDS * seat);
}

/* Each path defines table_write_rows. Its loops unroll, so that their indices become constants. */
#if defined(__AVX512BW__) && defined(__AVX512VBMI__) && defined(__AVX512VL__)
TABLE_INLINE void table_write_rows(const uint8_t *table, uint8_t *rows) {
    const uint64_t in_table = (1ull << TABLE_BYTES) - 1;
    __m512i whole = TABLE_BYTES <= 32 /* the shorter load straddles fewer cache lines */
                        ? _mm512_castsi256_si512(_mm256_maskz_loadu_epi8((uint32_t)in_table, table))
                        : _mm512_maskz_loadu_epi8(in_table, table);
#pragma GCC unroll 2
    for (int start = 0; start < PET_CARDS * PET_SEATS; start += 64) {
        uint8_t sources[64];
#pragma GCC unroll 64
        for (int i = 0; i < 64; i++)
            sources[i] = table_source(start + i);
        _mm512_storeu_si512(rows + start,
                            _mm512_permutexvar_epi8(_mm512_loadu_si512(sources), whole));
    }
}
#elif defined(__AVX2__) && PET_HOLE_CARDS == 2 && PET_CARDS == 7 && PET_SEATS == 9
/* Stores that are not aligned are the dearest part, so this makes the fewest. A shuffle reaches 16
 * bytes. The first seats' cards lie in the table's first 16, and the others' in its last ten, which
 * fit beside the six that end with the board. */
TABLE_INLINE void table_write_rows(const uint8_t *table, uint8_t *rows) {
    const __m256i first = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table));
    const __m256i last = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)(table + 8)));
    const __m256i windows[] = {first, _mm256_blend_epi16(first, last, 0xF8)};
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
        uint8_t sources[32];
#pragma GCC unroll 32
        for (int i = 0; i < 32; i++) {
            int source = table_source(32 * half + i);
            sources[i] = half && source >= TABLE_FIRST_HOLE ? source - 8 : source;
        }
        const __m256i places = _mm256_loadu_si256((const __m256i *)sources);
        _mm256_storeu_si256((__m256i *)rows + half, _mm256_shuffle_epi8(windows[half], places));
    }
}
#elif defined(__SSSE3__) || defined(TABLE_NEON)
/* The 16 bytes at these `places` after `from`. Place 0x80 gives zero. */
#ifdef TABLE_NEON
typedef uint8x16_t table_bytes;
TABLE_INLINE table_bytes table_shuffle(const uint8_t *from, const uint8_t *places) {
    return vqtbl1q_u8(vld1q_u8(from), vld1q_u8(places));
}
TABLE_INLINE void table_store_both(uint8_t *to, table_bytes a, table_bytes b) {
    vst1q_u8(to, vorrq_u8(a, b));
}
#else
typedef __m128i table_bytes;
TABLE_INLINE table_bytes table_shuffle(const uint8_t *from, const uint8_t *places) {
    return _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)from),
                            _mm_loadu_si128((const __m128i *)places));
}
TABLE_INLINE void table_store_both(uint8_t *to, table_bytes a, table_bytes b) {
    _mm_storeu_si128((__m128i *)to, _mm_or_si128(a, b));
}
#endif

/* A shuffle reaches only 16 bytes, so one takes the board, and another the nearest hole cards. */
TABLE_INLINE void table_write_rows(const uint8_t *table, uint8_t *rows) {
    enum { nothing = 0x80, last_window = TABLE_BYTES - 16 };
#pragma GCC unroll 8
    for (int start = 0; start < PET_CARDS * PET_SEATS; start += 16) {
        int window = TABLE_FIRST_HOLE + PET_HOLE_CARDS * (start / PET_CARDS);
        window = window < last_window ? window : last_window;
        uint8_t of_board[16], of_holes[16];
#pragma GCC unroll 16
        for (int i = 0; i < 16; i++) {
            int source = table_source(start + i);
            of_board[i] = source < TABLE_FIRST_HOLE ? source : nothing;
            of_holes[i] = source < TABLE_FIRST_HOLE ? nothing : source - window;
        }
        table_bytes board = table_shuffle(table, of_board);
        table_bytes holes = table_shuffle(table + window, of_holes);
        table_store_both(rows + start, board, holes);
    }
}
#else
TABLE_INLINE void table_write_rows(const uint8_t *table, uint8_t *rows) {
    uint64_t board; /* and some bytes after it, since eight are the quickest to copy */
    memcpy(&board, table + 1, sizeof board);
#pragma GCC unroll 9
    for (int row = 0; row < PET_CARDS * PET_SEATS; row += PET_CARDS) {
        memcpy(rows + row, &board, sizeof board);
        memcpy(rows + row + TABLE_BOARD, table + table_source(row + TABLE_BOARD), PET_HOLE_CARDS);
    }
}
#endif

/* Takes some of the `*count` tables at `*tables`, and writes their players' rows to TABLE_ROOM
 * bytes. Returns the number of rows, which is 0 once no table is left. */
TABLE_INLINE size_t table_take_rows(const uint8_t **tables, size_t *count, uint8_t *rows) {
    size_t made = 0;
    for (; *count && made + PET_SEATS <= TABLE_MOST_ROWS; --*count, *tables += TABLE_BYTES) {
        size_t players = **tables;
        table_write_rows(*tables, rows + PET_CARDS * made);
        made += players;
    }
    return made;
}

#endif
