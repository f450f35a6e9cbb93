/* An evaluator that knows nothing of the testbed, for docs/hooks.md to adapt. It scores seven
 * cards, numbered 4 * face + suit, and a smaller score is better. */
static unsigned top(unsigned faces, int count) {
    while (__builtin_popcount(faces) > count)
        faces &= faces - 1;
    return faces;
}

static unsigned straight(unsigned faces) {
    unsigned up = faces << 1 | faces >> 12;
    return top(faces & up & up << 1 & up << 2 & up << 3, 1);
}

static unsigned pack(unsigned rank, unsigned made, unsigned rest) {
    return ~(rank << 26 | made << 13 | rest);
}

unsigned engine_score(const unsigned char *cards) {
    unsigned suits[4] = {0}, held[5] = {~0u};
    for (int i = 0; i < 7; i++) {
        suits[cards[i] % 4] |= 1u << cards[i] / 4;
        for (int n = 4; n > 0; n--)
            held[n] |= held[n - 1] & 1u << cards[i] / 4;
    }
    for (int s = 0; s < 4; s++)
        if (__builtin_popcount(suits[s]) >= 5)
            return straight(suits[s]) ? pack(8, straight(suits[s]), 0) : pack(5, 0, top(suits[s], 5));
    unsigned three = top(held[3], 1), pairs = top(held[2], 2), count = __builtin_popcount(pairs);
    return held[4]                     ? pack(7, held[4], top(held[1] ^ held[4], 1))
           : three && three != held[2] ? pack(6, three, top(held[2] ^ three, 1))
           : straight(held[1])         ? pack(4, straight(held[1]), 0)
           : three                     ? pack(3, three, top(held[1] ^ three, 2))
                                       : pack(count, pairs, top(held[1] ^ pairs, 5 - 2 * count));
}
