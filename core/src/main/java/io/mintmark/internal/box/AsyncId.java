package io.mintmark;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.mintmark.store.Deadline;
import java.util.concurrent.CompletableFuture;

/** Mints one ID without blocking a thread: where a call would sleep, this sets a timer. */
final class AsyncId {
    private final long[] id = new long[1];
    private final PendingIds pending;
    private final CompletableFuture<Long> result = new CompletableFuture<>();

    static CompletableFuture<Long> from(Mintmark source) {
        AsyncId call = new AsyncId(source);
        call.attempt(true);
        return call.result;
    }

    private AsyncId(Mintmark source) {
        pending = source.beginIds(id);
    }

    private void attempt(boolean first) {
        Runnable completion;
        try {
            long pauseNanos = pending.advance();
            if (pauseNanos > 0) {
                CompletableFuture.delayedExecutor(pauseNanos, NANOSECONDS, Runnable::run)
                        .execute(() -> attempt(false));
                return;
            }
            completion = () -> result.complete(id[0]);
        } catch (RuntimeException e) {
            completion = () -> result.completeExceptionally(e);
        }
        if (first) {
            completion.run();
        } else {
            // The whole JVM shares the timer's thread, so the caller's callbacks must not run on it.
            Deadline.threads().execute(completion);
        }
    }
}
