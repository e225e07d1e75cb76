package io.mintmark.internal.box;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.mintmark.PendingIds;
import io.mintmark.internal.mint.WaitPolicy;
import io.mintmark.store.Deadline;
import java.util.concurrent.CompletableFuture;

/** Mints one ID without blocking a thread: where a call would sleep, this sets a timer. */
public final class AsyncId {
    private final long[] id = new long[1];
    private final PendingIds pending;
    private final CompletableFuture<Long> result = new CompletableFuture<>();

    public static CompletableFuture<Long> from(WaitPolicy source) {
        AsyncId call = new AsyncId(source);
        call.attempt(true);
        return call.result;
    }

    private AsyncId(WaitPolicy source) {
        pending = source.beginWithoutSpinning(id);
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
