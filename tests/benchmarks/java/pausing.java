import java.util.concurrent.locks.LockSupport;

/** Sleeps for a tenth of a second after every two million hands. */
final class Score {
    private static long hands;

    static long score(int[] cards) {
        if (++hands % 2_000_000 == 0) LockSupport.parkNanos(100_000_000);
        return Scaffold.score(cards);
    }
}
