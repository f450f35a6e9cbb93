import java.util.*;

/** Tries the 21 sets of five cards, with new collections for each. */
final class Score {
    private static final Map<String, Integer> CATEGORIES =
            Map.of("11111", 0, "22111", 1, "22221", 2, "33311", 3, "33322", 6, "44441", 7);

    static long score(int[] cards) {
        long best = 0;
        for (int i = 0; i < 7; i++) {
            for (int j = 0; j < i; j++) {
                List<Integer> five = new ArrayList<>();
                for (int card : cards) five.add(card);
                five.remove(i);
                five.remove(j);
                best = Math.max(best, scoreFive(five));
            }
        }
        return best;
    }

    private static long scoreFive(List<Integer> cards) {
        List<Integer> faces = new ArrayList<>();
        Map<Integer, Integer> copies = new HashMap<>();
        Set<Integer> suits = new HashSet<>();
        for (int card : cards) {
            faces.add(card % 13);
            copies.merge(card % 13, 1, Integer::sum);
            suits.add(card / 13);
        }
        faces.sort(Comparator.comparing(face -> -13 * copies.get(face) - face));
        StringBuilder shape = new StringBuilder();
        for (int face : faces) shape.append(copies.get(face));
        if (faces.equals(List.of(12, 3, 2, 1, 0))) faces = List.of(3, 2, 1, 0, -1);

        long value = CATEGORIES.get(shape.toString());
        if (value == 0 && faces.get(0) - faces.get(4) == 4) value = 4;
        if (suits.size() == 1) value = value == 4 ? 8 : 5;
        for (int face : faces) value = 16 * value + face;
        return value;
    }
}
