package io.mintmark.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** IDs fetched before they are asked for. The next batch is ordered when half of the present one is gone. */
final class Prefetch {
    static final long NONE = -1;

    /** Its age counts from when it was ordered, on both clocks: the wall clock may step, and the other miss a suspend. */
    private final class Batch {
        final long orderedNanos = System.nanoTime();
        final long orderedMillis = System.currentTimeMillis();
        final AtomicLong taken = new AtomicLong();
        final long[] ids;

        Batch(int count) {
            ids = new long[count];
        }

        boolean isFresh() {
            return NANOSECONDS.toMillis(System.nanoTime() - orderedNanos) < maxAgeMillis
                    && System.currentTimeMillis() - orderedMillis < maxAgeMillis;
        }
    }

    private final Coalescer coalescer;
    private final int count;
    private final long maxAgeMillis;
    private volatile Batch present = new Batch(0);
    private @Nullable CompletableFuture<Batch> ordered;

    Prefetch(Coalescer coalescer, int count, Duration maxAge) {
        this.coalescer = coalescer;
        this.count = count;
        this.maxAgeMillis = maxAge.toMillis();
    }

    /** Returns an ID, or {@link #NONE} if there is no fresh one at hand. It never waits. */
    long take() {
        Batch batch;
        do {
            batch = present;
            long index = batch.taken.getAndIncrement();
            if (index < batch.ids.length && batch.isFresh()) {
                if (index == count / 2) {
                    order();
                }
                return batch.ids[(int) index];
            }
        } while (replace(batch));
        return NONE;
    }

    private synchronized boolean replace(Batch spent) {
        if (present == spent && ordered != null && ordered.isDone()) {
            present = ordered.isCompletedExceptionally() ? spent : ordered.join();
            ordered = null;
        }
        if (present == spent) {
            order();
        }
        return present != spent;
    }

    private synchronized void order() {
        if (ordered == null) {
            Batch batch = new Batch(count);
            ordered = coalescer.submit(batch.ids).thenApply(filled -> batch);
        }
    }
}
