package io.mintmark.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * IDs fetched before they are asked for. The next batch is ordered when half of the present one is gone. For callers who
 * outrun that, two are kept on order, so that the box mints one while the other travels.
 */
final class Prefetch {
    static final long NONE = -1;

    /** Its age counts from when it was ordered, on both clocks: the wall clock may step, and the other miss a suspend. */
    private final class Batch {
        final long orderedNanos;
        final long orderedMillis;
        final AtomicLong taken = new AtomicLong();
        final long[] ids;

        Batch(long[] ids, long orderedNanos, long orderedMillis) {
            this.ids = ids;
            this.orderedNanos = orderedNanos;
            this.orderedMillis = orderedMillis;
        }

        boolean isFresh() {
            return NANOSECONDS.toMillis(System.nanoTime() - orderedNanos) < maxAgeMillis
                    && System.currentTimeMillis() - orderedMillis < maxAgeMillis;
        }
    }

    private record Order(CompletableFuture<long[]> ids, long nanos, long millis) {}

    private final Supplier<CompletableFuture<long[]>> batches;
    private final long maxAgeMillis;
    private final Queue<Order> ordered = new ArrayDeque<>();
    private boolean outrun;
    private volatile Batch present = new Batch(new long[0], 0, 0);

    /** A batch that could not be had is empty. */
    Prefetch(Supplier<CompletableFuture<long[]>> batches, Duration maxAge) {
        this.batches = batches;
        this.maxAgeMillis = maxAge.toMillis();
    }

    /** Returns an ID, or {@link #NONE} if there is no fresh one at hand. It never waits. */
    long take() {
        Batch batch;
        do {
            batch = present;
            long index = batch.taken.getAndIncrement();
            if (index < batch.ids.length && batch.isFresh()) {
                if (index == batch.ids.length / 2) {
                    keepOnOrder(1);
                }
                return batch.ids[(int) index];
            }
        } while (replace(batch));
        return NONE;
    }

    private synchronized boolean replace(Batch spent) {
        if (present == spent && !ordered.isEmpty() && ordered.peek().ids.isDone()) {
            Order order = ordered.remove();
            present = new Batch(order.ids.join(), order.nanos, order.millis);
            keepOnOrder(outrun ? 2 : 0);
            outrun = false;
        } else if (present == spent) {
            outrun = spent.ids.length > 0 && spent.isFresh();
            keepOnOrder(outrun ? 2 : 1);
        }
        return present != spent;
    }

    private synchronized void keepOnOrder(int count) {
        while (ordered.size() < count) {
            long nanos = System.nanoTime();
            long millis = System.currentTimeMillis();
            ordered.add(new Order(batches.get(), nanos, millis));
        }
    }
}
