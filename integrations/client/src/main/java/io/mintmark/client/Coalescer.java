package io.mintmark.client;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.IdUnavailableException;
import io.mintmark.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Serves all waiting calls with one request at a time. A call that comes while a request is under way goes into the
 * next, so nobody waits for company, and each ID is minted after its call began. A caller who is alone makes the
 * request itself.
 *
 * <p>A call waits in the set until it has its result, so an error on the sending thread loses none. An array is written
 * only under the lock and while its call is in the set. A blocked caller watches its own deadline; the timer watches
 * those of the futures.
 */
final class Coalescer {
    static final int MAX_WAITING_CALLS = 100_000;

    private static final long IDLE_NANOS = SECONDS.toNanos(1);
    private static final Refusal CLOSED = new Refusal(Refusal.Reason.NO_LEASE, "this client is closed");
    private static final Refusal INTERRUPTED =
            new Refusal(Refusal.Reason.NO_LEASE, "the thread was interrupted while it waited for an ID");

    private static final class Call {
        final long[] ids;
        final long deadlineNanos;
        final Thread caller = Thread.currentThread();

        /** Null if the caller blocks. */
        final @Nullable CompletableFuture<Long> future;

        volatile int filled;

        Call(long[] ids, long deadlineNanos, @Nullable CompletableFuture<Long> future) {
            this.ids = ids;
            this.deadlineNanos = deadlineNanos;
            this.future = future;
        }

        int missing() {
            return ids.length - filled;
        }
    }

    private final Fetcher fetcher;
    private final ServerPool pool;
    private final Background background;
    private final long timeoutNanos;
    private final Thread sender;
    private final Set<Call> waiting = new LinkedHashSet<>();
    private boolean sending;

    Coalescer(Fetcher fetcher, ServerPool pool, Background background, Duration timeout) {
        this.fetcher = fetcher;
        this.pool = pool;
        this.background = background;
        this.timeoutNanos = timeout.toNanos();
        this.sender = background.loop("mintmark-client-sender", this::send);
    }

    /** Returns when the array is full. Once it has returned or thrown, the array is not written again. */
    void fill(long[] into) {
        long deadlineNanos = System.nanoTime() + timeoutNanos;
        try {
            boolean alone = into.length <= BoxApi.MAX_IDS_PER_REQUEST && startSendingAlone();
            if (!(alone ? fillAlone(into, deadlineNanos) : fillInTurn(new Call(into, deadlineNanos, null)))) {
                throw noIds();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            IdUnavailableException refusal = new IdUnavailableException(INTERRUPTED);
            refusal.initCause(e);
            throw refusal;
        }
    }

    CompletableFuture<Long> submit() {
        CompletableFuture<Long> future = new CompletableFuture<>();
        try {
            add(new Call(new long[1], System.nanoTime() + timeoutNanos, future));
        } catch (IdUnavailableException e) {
            future.completeExceptionally(new CompletionException(e));
        }
        return future;
    }

    /** Ends the calls that are overdue, or all if the client is closed. Returns the nanoseconds until the next is. */
    long expire() {
        List<Call> overdue = new ArrayList<>();
        long nextNanos = timeoutNanos;
        synchronized (this) {
            long nowNanos = System.nanoTime();
            for (Call call : waiting) {
                if (call.deadlineNanos - nowNanos <= 0 || background.isClosed()) {
                    overdue.add(call);
                } else if (call.future != null) {
                    nextNanos = call.deadlineNanos - nowNanos; // Futures stay in the order of their deadlines.
                    break;
                }
            }
        }
        if (!overdue.isEmpty()) {
            CompletionException failure = new CompletionException(noIds());
            overdue.forEach(call -> fail(call, failure));
        }
        return nextNanos;
    }

    private boolean fillAlone(long[] into, long deadlineNanos) throws InterruptedException {
        try {
            long[] ids = fetcher.fetch(into.length, deadlineNanos);
            if (ids != null) {
                System.arraycopy(ids, 0, into, 0, ids.length);
            }
            return ids != null;
        } finally {
            stopSending();
        }
    }

    private boolean fillInTurn(Call call) throws InterruptedException {
        try {
            add(call);
            while (call.missing() > 0) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                long leftNanos = call.deadlineNanos - System.nanoTime();
                if (leftNanos <= 0 || background.isClosed()) {
                    return false;
                }
                LockSupport.parkNanos(leftNanos);
            }
            return true;
        } finally {
            if (call.missing() > 0) {
                remove(call);
            }
        }
    }

    private long send() throws InterruptedException {
        List<Call> calls = new ArrayList<>();
        long wanted = 0;
        synchronized (this) {
            if (sending || waiting.isEmpty()) {
                return IDLE_NANOS;
            }
            for (Call call : waiting) {
                calls.add(call);
                wanted += call.missing();
                if (wanted >= BoxApi.MAX_IDS_PER_REQUEST) {
                    break;
                }
            }
            sending = true;
        }
        try {
            // The request outlives the calls' own deadlines, or a backlog of calls that are nearly due would starve it.
            long[] ids =
                    fetcher.fetch((int) Math.min(wanted, BoxApi.MAX_IDS_PER_REQUEST), System.nanoTime() + timeoutNanos);
            if (ids != null) {
                handOut(ids, calls);
            }
            return 0;
        } finally {
            stopSending();
        }
    }

    private void handOut(long[] ids, List<Call> calls) {
        int next = 0;
        for (Call call : calls) {
            CompletableFuture<Long> future = call.future;
            if (future == null) {
                next += copy(ids, next, call);
                LockSupport.unpark(call.caller);
            } else {
                long id = ids[next++];
                background.complete(future, () -> future.complete(id));
                remove(call);
            }
        }
    }

    /** Returns how many IDs the call took. */
    private synchronized int copy(long[] ids, int from, Call call) {
        if (!waiting.remove(call)) {
            return 0;
        }
        int length = Math.min(ids.length - from, call.missing());
        int filled = call.filled;
        System.arraycopy(ids, from, call.ids, filled, length);
        call.filled = filled + length;
        if (call.missing() > 0) {
            waiting.add(call); // A bulk call takes turns with the others.
        }
        return length;
    }

    private void fail(Call call, CompletionException failure) {
        CompletableFuture<Long> future = call.future;
        if (future == null) {
            LockSupport.unpark(call.caller);
        } else {
            background.complete(future, () -> future.completeExceptionally(failure));
        }
        remove(call);
    }

    private IdUnavailableException noIds() {
        return background.isClosed() ? new IdUnavailableException(CLOSED) : pool.timedOut();
    }

    private synchronized void add(Call call) {
        if (background.isClosed()) {
            throw new IdUnavailableException(CLOSED);
        }
        if (waiting.size() >= MAX_WAITING_CALLS) {
            throw new IdUnavailableException(new Refusal(
                    Refusal.Reason.OVERLOADED, MAX_WAITING_CALLS + " calls are already waiting in this client"));
        }
        waiting.add(call);
        if (!sending) {
            LockSupport.unpark(sender);
        }
    }

    private synchronized void remove(Call call) {
        waiting.remove(call);
    }

    private synchronized boolean startSendingAlone() {
        boolean alone = !sending && waiting.isEmpty();
        sending |= alone;
        return alone;
    }

    private synchronized void stopSending() {
        sending = false;
        if (!waiting.isEmpty()) {
            LockSupport.unpark(sender);
        }
    }
}
