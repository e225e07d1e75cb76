package io.mintmark;

import java.util.concurrent.CompletableFuture;

/** Hands out IDs that no other source of the same fleet ever hands out. Safe for any number of threads. */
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
     * Fills the array with new IDs in ascending order.
     *
     * @throws IdUnavailableException if they cannot all be had safely now
     */
    void nextIds(long[] into);

    /**
     * Returns from 1 to {@link #MAX_COUNT} new IDs in ascending order.
     *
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
