package io.mintmark.spring;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.IdSource;
import io.mintmark.IdUnavailableException;
import io.mintmark.Mintmark;
import io.mintmark.Refusal;
import java.util.concurrent.CompletableFuture;

/**
 * Retries a box's {@code clock_moved_back} for up to 2 s, because an application has no other box to ask. The box
 * still refuses each try, so its alarm fires as usual.
 */
record ClockStepRetry(Mintmark box) implements IdSource {
    private static final long RETRY_TIMEOUT_NANOS = SECONDS.toNanos(2);
    private static final long MIN_PAUSE_NANOS = MILLISECONDS.toNanos(5);

    @Override
    public long nextId() {
        try {
            return box.nextId();
        } catch (IdUnavailableException refusal) {
            long[] id = new long[1];
            retry(id, refusal);
            return id[0];
        }
    }

    @Override
    public void nextIds(long[] into) {
        try {
            box.nextIds(into);
        } catch (IdUnavailableException refusal) {
            retry(into, refusal);
        }
    }

    @Override
    public CompletableFuture<Long> nextIdAsync() {
        return box.nextIdAsync().exceptionallyCompose(failure -> retryAsync(failure, System.nanoTime()));
    }

    private void retry(long[] into, IdUnavailableException first) {
        long sinceNanos = System.nanoTime();
        IdUnavailableException refusal = first;
        for (long pauseNanos; (pauseNanos = pauseNanos(refusal, sinceNanos)) > 0; ) {
            try {
                NANOSECONDS.sleep(pauseNanos);
                box.nextIds(into);
                return;
            } catch (IdUnavailableException again) {
                refusal = again;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                break;
            }
        }
        throw refusal;
    }

    private CompletableFuture<Long> retryAsync(Throwable failure, long sinceNanos) {
        long pauseNanos = pauseNanos(failure, sinceNanos);
        if (pauseNanos <= 0) {
            return CompletableFuture.failedFuture(failure);
        }
        return CompletableFuture.runAsync(() -> {}, CompletableFuture.delayedExecutor(pauseNanos, NANOSECONDS))
                .thenCompose(unused -> box.nextIdAsync().exceptionallyCompose(again -> retryAsync(again, sinceNanos)));
    }

    /** The pauses grow, so that one call makes few tries. The result is not positive if the call should fail now. */
    private static long pauseNanos(Throwable failure, long sinceNanos) {
        if (failure instanceof IdUnavailableException refusal && refusal.reason() == Refusal.Reason.CLOCK_MOVED_BACK) {
            long waitedNanos = System.nanoTime() - sinceNanos;
            return Math.min(MIN_PAUSE_NANOS + waitedNanos / 4, RETRY_TIMEOUT_NANOS - waitedNanos);
        }
        return 0;
    }
}
