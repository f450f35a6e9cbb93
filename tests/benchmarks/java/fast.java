/** Looks a hand up by its faces. The scaffold's evaluator fills the table, and scores the flushes. */
final class Score {
    // Different sets of seven faces have different sums of these.
    private static final int[] KEYS = {
        0, 1, 5, 22, 98, 453, 2031, 8698, 22854, 83661, 262349, 636345, 1479181
    };
    private static final int[] TABLE = new int[4 * KEYS[12] + 3 * KEYS[11] + 1];

    static {
        fill(new int[7], 0, 0, 0);
    }

    private static void fill(int[] cards, int count, int key, int face) {
        if (count == 7) TABLE[key] = (int) Scaffold.score(cards);
        if (count == 7 || face == 13) return;
        fill(cards, count, key, face + 1);
        for (int i = count; i < Math.min(count + 4, 7); i++) {
            cards[i] = 13 * (i % 4) + face;
            fill(cards, i + 1, key += KEYS[face], face + 1);
        }
    }

    static long score(int[] cards) {
        int key = 0;
        int suits = 0x3333; // a digit for each suit, which five cards bring to 8
        for (int card : cards) {
            key += KEYS[card % 13];
            suits += 1 << (card / 13 * 4);
        }
        return (suits & 0x8888) != 0 ? Scaffold.score(cards) : TABLE[key];
    }
}
