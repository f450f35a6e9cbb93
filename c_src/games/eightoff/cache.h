/* A small number for each position, kept while there is room. Any entry may be forgotten. */
#pragma once
#include <stdlib.h>

#include "model.h"

typedef struct {
    Set buried, in_cells; /* `buried` is never 0, which marks a free entry */
    int value;
} Entry;

typedef struct {
    Entry *entries;
    uint64_t count, capacity, most_bytes;
} Cache;

enum { FIRST_ENTRIES = 1 << 10, PROBES = 4, GROWTH = 4 };

static inline uint64_t first_place(const Cache *cache, Set buried, Set in_cells) {
    /* Multiplying by large odd numbers mixes every bit into the top ones. */
    uint64_t hash = (buried ^ in_cells * 0xC2B2AE3D27D4EB4Full >> 7) * 0x9E3779B97F4A7C15ull;
    return hash >> __builtin_clzll(cache->capacity - 1);
}

/* Starts to fetch the position's entry from memory. */
static inline void foresee(const Cache *cache, Set buried, Set in_cells) {
    __builtin_prefetch(&cache->entries[first_place(cache, buried, in_cells)]);
}

/* The position's entry, or else a free one, or else the one that it is to replace. */
static inline Entry *entry_for(const Cache *cache, Set buried, Set in_cells) {
    uint64_t first = first_place(cache, buried, in_cells);
    for (int probe = 0; probe < PROBES; probe++) {
        Entry *entry = &cache->entries[first ^ probe];
        if (!entry->buried || (entry->buried == buried && entry->in_cells == in_cells))
            return entry;
    }
    return &cache->entries[first];
}

/* The position's value, or -1 if there is none. */
static inline int recall(const Cache *cache, Set buried, Set in_cells) {
    const Entry *entry = entry_for(cache, buried, in_cells);
    return entry->buried == buried && entry->in_cells == in_cells ? entry->value : -1;
}

/* Returns 0 if there is no memory. */
static int open_cache(Cache *cache, uint64_t most_bytes) {
    *cache = (Cache){calloc(FIRST_ENTRIES, sizeof(Entry)), 0, FIRST_ENTRIES, most_bytes};
    return cache->entries != NULL;
}

static void enlarge(Cache *cache) {
    Cache old = *cache;
    uint64_t capacity = GROWTH * old.capacity;
    if ((capacity + old.capacity) * sizeof(Entry) > old.most_bytes)
        return;
    Entry *entries = calloc(capacity, sizeof(Entry));
    if (!entries)
        return;
    cache->entries = entries;
    cache->capacity = capacity;
    for (Entry *entry = old.entries; entry < old.entries + old.capacity; entry++)
        if (entry->buried)
            *entry_for(cache, entry->buried, entry->in_cells) = *entry;
    free(old.entries);
}

static inline void remember(Cache *cache, Set buried, Set in_cells, int value) {
    Entry *entry = entry_for(cache, buried, in_cells);
    int is_new = !entry->buried;
    *entry = (Entry){buried, in_cells, value};
    if (is_new && ++cache->count == cache->capacity / 2)
        enlarge(cache);
}
