import java.util.Random;

/**
 * For each line of input, runs for half a second, and prints the seconds and the hands.
 * The argument is how many hands to deal.
 */
final class Loop {
    public static void main(String[] arguments) throws java.io.IOException {
        Random random = new Random(1);
        int[][] hands = new int[Integer.parseInt(arguments[0])][];
        for (int i = 0; i < hands.length; i++) {
            hands[i] = random.ints(0, 52).distinct().limit(7).toArray();
        }
        while (System.in.read() == '\n') System.out.println(run(hands));
    }

    static long pass(int[][] hands) {
        long sum = 0;
        for (int[] hand : hands) sum += Score.score(hand);
        return sum;
    }

    static String run(int[][] hands) {
        long start = System.nanoTime(), count = 0, sum = 0;
        for (; System.nanoTime() - start < 5e8; count += hands.length) sum += pass(hands);
        return (System.nanoTime() - start) / 1e9 + " " + count + " " + sum;
    }
}
