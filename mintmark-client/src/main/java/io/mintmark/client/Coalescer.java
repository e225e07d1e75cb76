package io.mintmark.client;

import io.mintmark.IdUnavailableException;
import io.mintmark.Refusal;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;

/**
 * Serves all waiting calls with one request at a time. A call that comes while a request is under way goes into the
 * next, so nobody waits for company, and each ID is minted after its call began.
 */
final class Coalescer {
    static final int MOST_WAITING_CALLS = 100_000;
    static final Refusal CLOSED = new Refusal(Refusal.Reason.NO_LEASE, "this client is closed");

    private static final class Call {
        final long[] ids;
        final long deadlineNanos;
        final CompletableFuture<long[]> result = new CompletableFuture<>();
        int filled;

        Call(long[] ids, long deadlineNanos) {
            this.ids = ids;
            this.deadlineNanos = deadlineNanos;
        }
    }

    private final Fetcher fetcher;
    private final Roster roster;
    private final Duration timeout;
    private final BlockingQueue<Call> arrivals = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(MOST_WAITING_CALLS);

    // Only the sending thread touches this.
    private final Deque<Call> waiting = new ArrayDeque<>();
    private volatile boolean closed;

    Coalescer(Fetcher fetcher, Roster roster, Duration timeout) {
        this.fetcher = fetcher;
        this.roster = roster;
        this.timeout = timeout;
    }

    /** Fills the array. The future completes on the sending thread, so callers' code must not be chained to it. */
    CompletableFuture<long[]> submit(long[] into) {
        if (!room.tryAcquire()) {
            return CompletableFuture.failedFuture(new IdUnavailableException(new Refusal(
                    Refusal.Reason.OVERLOADED, MOST_WAITING_CALLS + " calls are already waiting in this client")));
        }
        Call call = new Call(into, System.nanoTime() + timeout.toNanos());
        arrivals.add(call);
        if (closed && arrivals.remove(call)) {
            fail(call, new IdUnavailableException(CLOSED));
        }
        return call.result;
    }

    /** Sends until this thread is interrupted. */
    void run() {
        try {
            while (true) {
                if (waiting.isEmpty()) {
                    waiting.add(arrivals.take());
                }
                arrivals.drainTo(waiting);
                serveSome();
            }
        } catch (InterruptedException | RejectedExecutionException closing) {
            // The calls that are left fail below.
        } finally {
            closed = true;
            arrivals.drainTo(waiting);
            IdUnavailableException refusal = new IdUnavailableException(CLOSED);
            waiting.forEach(call -> fail(call, refusal));
        }
    }

    private void serveSome() throws InterruptedException {
        long wanted = 0;
        long deadlineNanos = waiting.getFirst().deadlineNanos;
        for (Call call : waiting) {
            wanted += call.ids.length - call.filled;
            deadlineNanos = call.deadlineNanos - deadlineNanos < 0 ? call.deadlineNanos : deadlineNanos;
        }
        long[] ids = fetcher.fetch((int) Math.min(wanted, Endpoint.MOST_IDS_PER_REQUEST), deadlineNanos);
        if (ids == null) {
            failOverdue();
        } else {
            handOut(ids);
        }
    }

    private void handOut(long[] ids) {
        for (int next = 0; next < ids.length; ) {
            Call call = waiting.removeFirst();
            int length = Math.min(ids.length - next, call.ids.length - call.filled);
            System.arraycopy(ids, next, call.ids, call.filled, length);
            call.filled += length;
            next += length;
            if (call.filled < call.ids.length) {
                waiting.addLast(call); // A bulk call takes turns with the others.
            } else {
                room.release();
                call.result.complete(call.ids);
            }
        }
    }

    private void failOverdue() {
        long nowNanos = System.nanoTime();
        IdUnavailableException refusal = new IdUnavailableException(roster.refusal(timeout));
        for (int left = waiting.size(); left > 0; left--) {
            Call call = waiting.removeFirst();
            if (call.deadlineNanos - nowNanos <= 0) {
                fail(call, refusal);
            } else {
                waiting.addLast(call);
            }
        }
    }

    private void fail(Call call, IdUnavailableException refusal) {
        room.release();
        call.result.completeExceptionally(refusal);
    }
}
