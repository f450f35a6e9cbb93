/** Looks a hand up by its faces. ../rust/plain.rs explains the tables. */
final class Score {
    private static final int[] KEYS = new int[52], SUITS = new int[52], VALUES = new int[1 << 16];
    private static final char[] ROWS = new char[15_625], COLUMNS = new char[78_125];
    private static char next = 1;

    static {
        for (int card = 0; card < 52; card++) {
            int face = card % 13;
            KEYS[card] = face < 6 ? (int) Math.pow(5, face) : (int) Math.pow(5, face - 6) << 14;
            SUITS[card] = 1 << (card / 13 * 4);
        }
        fill(new int[7], 0, 0, 0);
    }

    private static void fill(int[] cards, int count, int key, int lowest) {
        if (count == 7) {
            if (ROWS[key & 0x3fff] == 0) ROWS[key & 0x3fff] = next;
            COLUMNS[key >> 14] = (char) (next - ROWS[key & 0x3fff]);
            VALUES[next++] = (int) Scaffold.score(cards);
            return;
        }
        for (int face = 12; face >= lowest; face--) {
            if (count >= 4 && cards[count - 4] % 13 == face) continue;
            cards[count] = 13 * (count % 4) + face;
            fill(cards, count + 1, key + KEYS[face], face);
        }
    }

    static long score(int[] cards) {
        int key = 0, suits = 0x3333;
        for (int card : cards) {
            key += KEYS[card];
            suits += SUITS[card];
        }
        if ((suits & 0x8888) != 0) return Scaffold.score(cards);
        return VALUES[ROWS[key & 0x3fff] + COLUMNS[key >> 14]];
    }
}
