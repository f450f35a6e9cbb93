import java.util.HashMap;

/** Fills a table as it is used, by the faces of each hand that has no flush. */
final class Score {
    private static final HashMap<Long, Long> KNOWN = new HashMap<>();

    static long score(int[] cards) {
        long key = 0;
        int suits = 0x3333;
        for (int card : cards) {
            key = key + (1L << card % 13 * 3);
            suits += 1 << card / 13 * 4;
        }
        if ((suits & 0x8888) != 0) return Slow.score(cards);
        return KNOWN.computeIfAbsent(key * 0x9E3779B97F4A7C15L, unused -> Slow.score(cards));
    }
}
