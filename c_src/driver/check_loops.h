/* The loops of the check. They use an evaluator in every way that the timed loops do, but keep the
 * value of each hand, and watch for writes outside the memory that the evaluator is given.
 *
 * A loop takes `count` rows of PET_CARDS cards and fills `out`. It returns `count`, or the row at
 * which the evaluator wrote out of bounds. Before each hand it copies the cards to `current_case`,
 * which outlives this process, so that the host can name the hand that caused a crash. */
#ifndef PET_CHECK_LOOPS_H
#define PET_CHECK_LOOPS_H

#include "common.h"

/* A canary is a run of known bytes on each side of what the evaluator may write. This is its
 * length. A sanitized build sets 0, since the sanitizer does the same job and sees reads too. */
#ifndef PET_CANARY
#define PET_CANARY 4096
#endif

/* As much of a canary as there is time to inspect for every hand of an exhaustive check. */
enum { PET_NEAR = PET_CANARY / 32 };

/* A canary of zeros lets a hand that is merely too small work until it is caught. The patterned
 * one catches writes of zero. */
enum { PET_ZEROS = 0, PET_PATTERN = 0xA5 };

/* Unless the compiler is told that no write changes them, it stores a hand after every card. */
typedef const uint8_t *__restrict pet_card_rows;

/* `size` bytes that start `offset` bytes past a 64-byte boundary. */
static void *pet_allocate_at(size_t offset, size_t size) {
    return (uint8_t *)pet_allocate(offset + size) + offset;
}

static void pet_free_at(size_t offset, void *memory) { free((uint8_t *)memory - offset); }

/* The same between two canaries, all set to `fill`. */
static void *pet_allocate_guarded_at(size_t offset, size_t size, int fill) {
    uint8_t *memory = (uint8_t *)pet_allocate_at(offset, size + 2 * PET_CANARY);
    memset(memory, fill, size + 2 * PET_CANARY);
    return memory + PET_CANARY;
}

static void *pet_allocate_guarded(size_t size, int fill) {
    return pet_allocate_guarded_at(0, size, fill);
}

static void pet_free_guarded(void *inside) { pet_free_at(PET_CANARY, inside); }

/* The system's header is not included, since its other names might clash with the evaluator's. */
#define PET_QUOTED(text) #text
#define PET_SYMBOL(prefix, name) PET_QUOTED(prefix) #name
int pet_mprotect(void *, size_t, int) __asm__(PET_SYMBOL(__USER_LABEL_PREFIX__, mprotect));

/* Room for a batch hook's input, `offset` bytes past a 64-byte boundary. It ends less than 64 bytes
 * before a page that cannot be read, so a hook that reads too far crashes at some count or offset.
 * The next call reuses the memory. */
static void *pet_input_at(size_t offset, size_t size) {
    enum { page = 1 << 16, no_access = 0, read_and_write = 3 }; /* a multiple of any page size */
    static void *memory;
    static size_t room;
    size_t needed = (offset + size + 63) / 64 * 64;
    if (!PET_CANARY) { /* the sanitizer knows the exact size */
        free(memory);
        memory = pet_allocate(offset + size);
        return (uint8_t *)memory + offset;
    }
    if (!memory || room < needed) {
        if (memory && pet_mprotect((uint8_t *)memory + room, page, read_and_write) == 0)
            free(memory);
        room = (needed / page + 1) * page;
        if (posix_memalign(&memory, page, room + page) != 0)
            abort();
        pet_mprotect((uint8_t *)memory + room, page, no_access);
    }
    return (uint8_t *)memory + room - needed + offset;
}

/* Makes the compiler finish its writes and read memory again, whatever it assumes about bounds. */
PET_INLINE void pet_barrier(const void *memory) { __asm__ volatile("" : : "r"(memory) : "memory"); }

typedef uint64_t pet_chunk __attribute__((vector_size(32), aligned(1), may_alias));

/* Whether any of the `reach` nearest bytes of either canary has changed. */
PET_INLINE int pet_canary_changed(const void *inside, size_t size, int fill, int reach) {
    const pet_chunk *before = (const pet_chunk *)((const uint8_t *)inside - reach);
    const pet_chunk *after = (const pet_chunk *)((const uint8_t *)inside + size);
    uint64_t known = 0x0101010101010101u * (uint64_t)fill;
    pet_chunk changed = {0};
    pet_barrier(inside);
    for (int i = 0; i < reach / (int)sizeof changed; i++)
        changed |= (before[i] ^ known) | (after[i] ^ known);
#ifdef __AVX__ /* one instruction, where compilers would take the vector apart */
    typedef long long pet_lanes __attribute__((vector_size(32)));
    return !__builtin_ia32_ptestz256((pet_lanes)changed, (pet_lanes)changed);
#else
    return (changed[0] | changed[1] | changed[2] | changed[3]) != 0;
#endif
}

PET_INLINE void pet_record_case(uint8_t *current_case, const uint8_t *cards) {
    memcpy(current_case, cards, PET_CARDS);
    pet_barrier(current_case);
}

/* `out` holds 32-bit integers where values fit them, which halves what the host has to compare. */
PET_INLINE void pet_store_value(void *out, size_t row, EquivClass value) {
    if (sizeof value <= sizeof(int32_t))
        ((int32_t *)out)[row] = (int32_t)(int64_t)value;
    else
        ((int64_t *)out)[row] = (int64_t)value;
}

/* addcard for each card, and then evaluate. */
PET_EXPORT size_t pet_check_single(pet_card_rows cards, size_t count, void *out,
                                   uint8_t *current_case) {
    pet_hand *hand = (pet_hand *)pet_allocate_guarded(sizeof *hand, PET_ZEROS);
    size_t row = 0;
    for (; row < count; row++, cards += PET_CARDS) {
        pet_record_case(current_case, cards);
        pet_build(hand, cards, PET_CARDS);
        if (pet_canary_changed(hand, sizeof *hand, PET_ZEROS, PET_NEAR))
            break;
        pet_store_value(out, row, pet_value_of(hand));
        if (pet_canary_changed(hand, sizeof *hand, PET_ZEROS, PET_NEAR))
            break;
    }
    pet_free_guarded(hand);
    return row;
}

/* The same, but quicker where rows share their head, which is built once and copied. The canary is
 * inspected only at the end, so this cannot tell which row changed it. */
PET_EXPORT size_t pet_check_runs(pet_card_rows cards, size_t count, void *out,
                                 uint8_t *current_case) {
    pet_hand head, *hand = (pet_hand *)pet_allocate_guarded(sizeof *hand, PET_ZEROS);
    for (size_t row = 0; row < count;) {
        const uint8_t *first = cards;
        pet_record_case(current_case, cards);
        pet_build(hand, cards, PET_HEAD);
        head = *hand;
        for (; row < count && memcmp(cards, first, PET_HEAD) == 0; row++, cards += PET_CARDS) {
            pet_record_case(current_case, cards);
            *hand = head;
            pet_add_all(hand, cards + PET_HEAD, PET_TAIL);
            pet_store_value(out, row, pet_value_of(hand));
        }
    }
    int changed = pet_canary_changed(hand, sizeof *hand, PET_ZEROS, PET_CANARY);
    pet_free_guarded(hand);
    return changed ? 0 : count;
}

/* The tail is added to two copies of the head in turn, and the last copy is evaluated twice. */
PET_EXPORT size_t pet_check_copies(const uint8_t *cards, size_t count, void *out,
                                   uint8_t *current_case) {
    pet_hand *head = (pet_hand *)pet_allocate_guarded(sizeof *head, PET_PATTERN);
    pet_hand *hand = (pet_hand *)pet_allocate_guarded(sizeof *hand, PET_PATTERN);
    size_t row = 0;
    for (; row < count; row++, cards += PET_CARDS) {
        pet_record_case(current_case, cards);
        pet_build(head, cards, PET_HEAD);
        for (int copy = 0; copy < 2; copy++) {
            *hand = *head;
            pet_add_all(hand, cards + PET_HEAD, PET_TAIL);
        }
        (void)pet_value_of(hand);
        pet_store_value(out, row, pet_value_of(hand));
        if (pet_canary_changed(head, sizeof *head, PET_PATTERN, PET_CANARY) ||
            pet_canary_changed(hand, sizeof *hand, PET_PATTERN, PET_CANARY))
            break;
    }
    pet_free_guarded(head);
    pet_free_guarded(hand);
    return row;
}

/* Here a row of `out` is six numbers: the rank that decode returns, and then its five cards. A card
 * that it does not write is -1. */
PET_EXPORT size_t pet_check_decode(const uint8_t *cards, size_t count, int64_t *out,
                                   uint8_t *current_case) {
    pet_hand *hand = (pet_hand *)pet_allocate_guarded(sizeof *hand, PET_ZEROS);
    int *five = (int *)pet_allocate_guarded(5 * sizeof *five, PET_PATTERN);
    size_t row = 0;
    for (; row < count; row++, cards += PET_CARDS, out += 6) {
        pet_record_case(current_case, cards);
        pet_build(hand, cards, PET_CARDS);
        memset(five, -1, 5 * sizeof *five);
        out[0] = pet_five_of(hand, pet_value_of(hand), five);
        if (pet_canary_changed(hand, sizeof *hand, PET_ZEROS, PET_CANARY) ||
            pet_canary_changed(five, 5 * sizeof *five, PET_PATTERN, PET_CANARY))
            break;
        for (int i = 0; i < 5; i++)
            out[1 + i] = five[i];
    }
    pet_free_guarded(hand);
    pet_free_guarded(five);
    return row;
}

/* The addresses of built hands are multiples of this. */
PET_EXPORT size_t pet_hand_alignment(void) { return __alignof__(pet_hand); }

/* Each of the next four passes one batch to one batch hook. The hook's input starts `offset` bytes
 * past a 64-byte boundary. */
typedef void pet_batch_call(const uint8_t *cards, size_t count, size_t offset, EquivClass *values);

static void pet_call_batch(const uint8_t *cards, size_t count, size_t offset, EquivClass *values) {
    uint8_t *exact = (uint8_t *)pet_input_at(offset, PET_CARDS * count);
    memcpy(exact, cards, PET_CARDS * count);
    pet_batch(exact, count, values);
}

static void pet_call_built(pet_card_rows cards, size_t count, size_t offset, EquivClass *values) {
    pet_hand *hands = (pet_hand *)pet_input_at(offset, count * sizeof *hands);
    pet_build_all(hands, cards, count);
    pet_built(hands, count, values);
}

/* One call for each run of rows that begin with the same head; or, with no rows, one empty call. */
static void pet_call_joined(pet_card_rows cards, size_t count, size_t offset, EquivClass *values) {
    static const uint8_t any_head[] = {PET_DECK_BY_FACE};
    pet_hand *head = (pet_hand *)pet_allocate_at(offset, sizeof *head);
    pet_hand *tails = (pet_hand *)pet_input_at(offset, count * sizeof *tails);
    size_t row = 0;
    do {
        size_t first = row;
        uint8_t shared[PET_HEAD];
        memcpy(shared, count ? cards + PET_CARDS * first : any_head, PET_HEAD);
        pet_build(head, shared, PET_HEAD);
        for (; row < count && memcmp(cards + PET_CARDS * row, shared, PET_HEAD) == 0; row++) {
            pet_hand tail;
            pet_build(&tail, cards + PET_CARDS * row + PET_HEAD, PET_TAIL);
            tails[row] = tail;
        }
        pet_joined(head, tails + first, row - first, values + first);
    } while (row < count);
    pet_free_at(offset, head);
}

/* Here a row is a table. */
static void pet_call_tables(const uint8_t *rows, size_t count, size_t offset, EquivClass *values) {
    uint8_t *exact = (uint8_t *)pet_input_at(offset, PET_TABLE * count);
    memcpy(exact, rows, PET_TABLE * count);
    pet_tables(exact, count, values);
}

/* Unlike the loops above, this makes one call, and returns whether the hook wrote only to its
 * results, one for each of the `hands`. Those start `out_offset` bytes past a 64-byte boundary. */
static int pet_check_batch(pet_batch_call *call, const uint8_t *cards, size_t count, void *out,
                           size_t hands, size_t in_offset, size_t out_offset) {
    size_t size = hands * sizeof(EquivClass);
    EquivClass *values = (EquivClass *)pet_allocate_guarded_at(out_offset, size, PET_PATTERN);
    call(cards, count, in_offset, values);
    int changed = pet_canary_changed(values, size, PET_PATTERN, PET_CANARY);
    for (size_t hand = 0; hand < hands; hand++)
        pet_store_value(out, hand, values[hand]);
    pet_free_at(out_offset + PET_CANARY, values);
    return !changed;
}

/* The check of a hook that the header lacks is never called, and would be slow to compile. */
#define PET_BATCH_CHECK(hook, has, call)                                                           \
    PET_EXPORT int pet_check_##hook(const uint8_t *cards, size_t count, void *out, size_t hands,   \
                                    size_t in_offset, size_t out_offset) {                         \
        return has && pet_check_batch(call, cards, count, out, hands, in_offset, out_offset);      \
    }
PET_BATCH_CHECK(evaluate_batch, PET_HAS_EVALUATE_BATCH, pet_call_batch)
PET_BATCH_CHECK(evaluate_built, PET_HAS_EVALUATE_BUILT, pet_call_built)
PET_BATCH_CHECK(evaluate_joined, PET_HAS_EVALUATE_JOINED, pet_call_joined)
PET_BATCH_CHECK(evaluate_tables, PET_HAS_EVALUATE_TABLES, pet_call_tables)

#endif
