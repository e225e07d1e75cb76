package io.mintmark.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Gets one batch from whichever box gives it first: after a failure it asks the next, and after a delay it asks both.
 * A quick answer over a kept connection is read by the calling thread, with no other thread in between.
 */
final class Fetcher {
    // No interrupt ends the reading of a socket, so a longer wait is left to another thread.
    private static final long MAX_READ_NANOS = MILLISECONDS.toNanos(10);
    private static final long POLL_NANOS = MILLISECONDS.toNanos(10);

    // Beyond this many unanswered attempts each delay is twice the last, which bounds their number.
    private static final int MAX_STEADY_HEDGES = 8;
    private static final long[] FAILED = {};

    private final ServerPool pool;
    private final Background background;
    private final long hedgeAfterNanos;

    Fetcher(ServerPool pool, Background background, Duration hedgeAfter) {
        this.pool = pool;
        this.background = background;
        this.hedgeAfterNanos = hedgeAfter.toNanos();
    }

    /**
     * Returns null at the deadline, or once the client is closed. The IDs of an answer that comes second are dropped,
     * which is harmless.
     */
    long @Nullable [] fetch(int count, long deadlineNanos) throws InterruptedException {
        List<Attempt> unanswered = new ArrayList<>();
        Attempt latest = null;
        long hedgeNanos = 0;
        while (true) {
            long[] ids = collect(unanswered);
            if (ids != null) {
                return ids;
            }
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            long nowNanos = System.nanoTime();
            long leftNanos = deadlineNanos - nowNanos;
            if (latest != null
                    && !latest.isDone()
                    && nowNanos - hedgeNanos < 0
                    && leftNanos > 0
                    && !background.isClosed()) {
                LockSupport.parkNanos(Math.min(POLL_NANOS, Math.min(leftNanos, hedgeNanos - nowNanos)));
                continue;
            }
            if (latest != null && latest.ids() != null) {
                return latest.ids();
            }
            if (latest != null && nowNanos - hedgeNanos >= 0) {
                pool.slow(latest);
            }
            if (leftNanos <= 0 || background.isClosed()) {
                return null;
            }
            latest = pool.choose(count);
            if (latest == null) {
                LockSupport.parkNanos(Math.min(POLL_NANOS, leftNanos));
                continue;
            }
            unanswered.add(latest);
            hedgeNanos = nowNanos + (hedgeAfterNanos << Math.max(0, unanswered.size() - MAX_STEADY_HEDGES));
            latest.begin(nowNanos + Math.min(MAX_READ_NANOS, Math.min(leftNanos, hedgeAfterNanos)));
            if (!latest.isDone()) {
                pool.finishLater(latest);
            }
        }
    }

    /** The same on another thread. The batch is empty if none could be had, for whatever reason. */
    CompletableFuture<long[]> fetchLater(int count, Duration timeout) {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        CompletableFuture<long[]> batch = new CompletableFuture<>();
        try {
            background.execute(() -> {
                long[] ids = null;
                try {
                    ids = fetch(count, deadlineNanos);
                } catch (Throwable e) {
                    background.survived(e);
                }
                batch.complete(ids == null ? FAILED : ids);
            });
        } catch (RuntimeException | Error e) {
            background.survived(e);
            batch.complete(FAILED);
        }
        return batch;
    }

    /** Drops the attempts that are done, and returns the IDs of one that has any. */
    private static long @Nullable [] collect(List<Attempt> attempts) {
        for (Iterator<Attempt> each = attempts.iterator(); each.hasNext(); ) {
            Attempt attempt = each.next();
            if (attempt.isDone()) {
                each.remove();
                if (attempt.ids() != null) {
                    return attempt.ids();
                }
            }
        }
        return null;
    }
}
