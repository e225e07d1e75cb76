package io.mintmark;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/**
 * Hands out IDs that no other source of the same fleet ever hands out. Safe for any number of threads. A call may wait,
 * for a bounded time: each implementation says how long, and what an interrupt does.
 *
 * <p>In a test, a lambda will do: {@code IdSource ids = new AtomicLong()::incrementAndGet}.
 */
@FunctionalInterface
public interface IdSource {
    /** The largest count that {@link #nextIds(int)} takes. */
    int MAX_COUNT = 10_000_000;

    /**
     * Returns a new, positive ID.
     *
     * @throws IdUnavailableException if none can be had safely now
     */
    long nextId();

    /**
     * The form of {@link #nextId} that never blocks the calling thread, for reactive code. A refusal fails the future
     * with {@link IdUnavailableException}. Unless a source overrides it, this calls {@link #nextId} on another thread.
     */
    default CompletableFuture<Long> nextIdAsync() {
        return CompletableFuture.supplyAsync(this::nextId);
    }

    /**
     * Fills the array with new IDs in ascending order. By default it calls {@link #nextId} for each, and sorts them.
     *
     * @throws IdUnavailableException if they cannot all be had safely now; then use nothing that is in the array
     */
    default void nextIds(long[] into) {
        Arrays.setAll(into, i -> nextId());
        Arrays.sort(into);
    }

    /**
     * Returns from 1 to {@link #MAX_COUNT} new IDs in ascending order.
     *
     * @throws IllegalArgumentException if the count is out of range
     * @throws IdUnavailableException if they cannot all be had safely now
     */
    default long[] nextIds(int count) {
        if (count < 1 || count > MAX_COUNT) {
            throw new IllegalArgumentException("count " + count + " is out of range; ask for 1 to " + MAX_COUNT);
        }
        long[] ids = new long[count];
        nextIds(ids);
        return ids;
    }
}
