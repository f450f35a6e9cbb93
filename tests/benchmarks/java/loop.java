import java.util.Random;

/** Prints the nanoseconds that `score` takes for a hand. The argument is how many to deal. */
final class Loop {
    public static void main(String[] arguments) {
        Random random = new Random(1);
        int[][] hands = new int[Integer.parseInt(arguments[0])][];
        for (int i = 0; i < hands.length; i++) {
            hands[i] = random.ints(0, 52).distinct().limit(7).toArray();
        }
        timeFor(1, hands);
        System.out.println(timeFor(2, hands));
    }

    static long pass(int[][] hands) {
        long sum = 0;
        for (int[] hand : hands) sum += Score.score(hand);
        return sum;
    }

    static String timeFor(double seconds, int[][] hands) {
        long start = System.nanoTime(), count = 0, sum = 0;
        for (; System.nanoTime() - start < 1e9 * seconds; count += hands.length) sum += pass(hands);
        return (double) (System.nanoTime() - start) / count + " " + sum;
    }
}
