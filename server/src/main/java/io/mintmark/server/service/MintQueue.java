package io.mintmark.server.service;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.mintmark.IdUnavailableException;
import io.mintmark.PendingIds;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;

/**
 * The requests of one event loop that wait for the mint. Single IDs go first, and batches go in the order in which they
 * came, so that nobody starves when more is asked than a millisecond holds.
 */
final class MintQueue {
    @SuppressWarnings("ArrayRecordComponent") // Waiters are never compared.
    private record Waiter(PendingIds pending, long[] ids, CompletableFuture<long[]> result) {}

    private final ScheduledExecutorService loop;
    private final Queue<Waiter> singles = new ArrayDeque<>();
    private final Queue<Waiter> batches = new ArrayDeque<>();
    private boolean roundIsScheduled;

    MintQueue(ScheduledExecutorService loop) {
        this.loop = loop;
    }

    CompletableFuture<long[]> join(PendingIds pending, long[] ids) {
        Waiter waiter = new Waiter(pending, ids, new CompletableFuture<>());
        Queue<Waiter> queue = ids.length == 1 ? singles : batches;
        if (queue.isEmpty()) {
            serve(waiter, queue);
        } else {
            queue.add(waiter);
        }
        return waiter.result;
    }

    /** Every waiter gets a try, also behind one that has to wait, so that each meets its own time limit. */
    private void round() {
        roundIsScheduled = false;
        for (Queue<Waiter> queue : List.of(singles, batches)) {
            for (int left = queue.size(); left > 0; left--) {
                serve(queue.remove(), queue);
            }
        }
    }

    private void serve(Waiter waiter, Queue<Waiter> queue) {
        if (waiter.result.isCancelled()) {
            return;
        }
        try {
            long pauseNanos = waiter.pending.advance();
            if (pauseNanos == 0) {
                waiter.result.complete(waiter.ids);
                return;
            }
            queue.add(waiter);
            if (!roundIsScheduled) {
                roundIsScheduled = true;
                // The loop's own timer rounds up to a whole millisecond, and would sleep through one in five.
                CompletableFuture.delayedExecutor(pauseNanos, NANOSECONDS, loop).execute(this::round);
            }
        } catch (IdUnavailableException refusal) {
            waiter.result.completeExceptionally(refusal);
        }
    }
}
