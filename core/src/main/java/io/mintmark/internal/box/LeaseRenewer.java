package io.mintmark.internal.box;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.Refusal;
import io.mintmark.internal.clock.SystemClock;
import io.mintmark.internal.lease.Leases;
import io.mintmark.internal.lease.Reply;
import io.mintmark.internal.lease.Request;
import io.mintmark.internal.mint.BrokenInvariant;
import io.mintmark.internal.mint.GrantSource;
import io.mintmark.store.Store;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The thread that joins a box's {@link Leases} to its store. It owns the store and the event log, and closes them when
 * it ends. Only {@link #close}, a registry that rejects the box or a {@link BrokenInvariant} ends it: it recovers from
 * any other error and any interrupt.
 */
public final class LeaseRenewer implements GrantSource {
    private static final long RELEASE_TIMEOUT_SECONDS = 5;
    private static final long RECOVERY_PAUSE_MILLIS = 50;

    private final Leases leases;
    private final Store store;
    private final EventLog events;
    private final Consumer<String> onFatalError;
    private final Thread thread = new Thread(this::run, "mintmark-renewer");
    private final AtomicBoolean urgent = new AtomicBoolean();

    // Not LockSupport: a store that parks this thread would use up the permit, and the wake-up would be lost.
    private final Semaphore wakeUps = new Semaphore(0);
    private final Queue<CompletableFuture<Reply>> listings = new ConcurrentLinkedQueue<>();
    private volatile boolean closing;
    private volatile boolean ended;
    private boolean failedForGood;

    public LeaseRenewer(Leases leases, Store store, EventLog events, Consumer<String> onFatalError) {
        this.leases = leases;
        this.store = store;
        this.events = events;
        this.onFatalError = onFatalError;
        thread.setDaemon(true);
    }

    public void start() {
        try {
            events.start();
            thread.start();
        } catch (OutOfMemoryError noThread) {
            end();
            throw noThread;
        }
    }

    @Override
    public String closedReason() {
        Leases.View view = leases.view();
        String state = view.cause() instanceof BrokenInvariant ? "this box has stopped: " : "this box cannot start: ";
        return view.fatalError() == null ? GrantSource.super.closedReason() : state + view.fatalError();
    }

    @Override
    public @Nullable Refusal requestGrant() {
        if (!urgent.getAndSet(true)) {
            wakeUps.release();
        }
        return leases.view().lastFailure();
    }

    /** Lists the store when the leases have no call to make. The future completes on the renewer's thread. */
    public CompletableFuture<Reply> list() {
        CompletableFuture<Reply> listing = new CompletableFuture<>();
        listings.add(listing);
        wakeUps.release();
        if (ended) {
            failListings(new Reply.Failure(closedReason(), true));
        }
        return listing;
    }

    /** Releases the leases, and returns false if the store took too long for that. An interrupt does not cut it short. */
    public boolean close() {
        closing = true;
        wakeUps.release();
        long endNanos = SystemClock.INSTANCE.monotonicNanos() + SECONDS.toNanos(RELEASE_TIMEOUT_SECONDS);
        boolean interrupted = false;
        for (long leftNanos; thread.isAlive() && (leftNanos = endNanos - SystemClock.INSTANCE.monotonicNanos()) > 0; ) {
            try {
                NANOSECONDS.timedJoin(thread, leftNanos);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        boolean inTime = !thread.isAlive();
        ended = true;
        thread.interrupt();
        return inTime;
    }

    private void run() {
        Throwable error = null;
        while (!ended && (error != null || !leases.isFinished())) {
            try {
                if (error != null) {
                    recover(error);
                    error = null;
                }
                work();
            } catch (Throwable e) {
                // Nothing here may need memory. If the recovery failed, the first error is the one to report.
                error = error == null || e instanceof BrokenInvariant ? e : error;
            }
        }
        end();
    }

    private void recover(Throwable error) throws InterruptedException {
        if (!(error instanceof BrokenInvariant)) {
            Thread.sleep(RECOVERY_PAUSE_MILLIS);
        }
        leases.recover(error);
        failListings(new Reply.Failure(error.toString(), false, error));
    }

    private void end() {
        ended = true;
        try (store) {
            failListings(new Reply.Failure(closedReason(), true));
        } catch (Throwable e) {
            events.warn("could not close the store: " + e);
        } finally {
            events.close();
        }
    }

    private void failListings(Reply.Failure failure) {
        for (CompletableFuture<Reply> listing; (listing = listings.poll()) != null; ) {
            listing.complete(failure);
        }
    }

    private void work() throws InterruptedException {
        wakeUps.drainPermits();
        String fatalError = leases.view().fatalError();
        if (fatalError != null && !failedForGood) {
            onFatalError.accept(fatalError);
            failedForGood = true;
        }
        if (closing || failedForGood) {
            leases.close();
        }
        leases.tick(urgent.getAndSet(false));
        Leases.Call call = leases.nextCall();
        if (call != null) {
            leases.answer(call, send(call.request()));
        } else if (!leases.isFinished()) {
            idle();
        }
    }

    private void idle() throws InterruptedException {
        // It stays in the queue until it is answered, so that a recovery finds it.
        CompletableFuture<Reply> listing = listings.peek();
        if (listing != null) {
            listing.complete(send(new Request.ListAll()));
            listings.removeIf(CompletableFuture::isDone);
        } else {
            wakeUps.tryAcquire(leases.nanosUntilDue(), NANOSECONDS);
        }
    }

    /** A failure that an interrupt caused says nothing of the store, though a file's would pass for a permanent one. */
    private Reply send(Request request) throws InterruptedException {
        Reply reply = request.sendTo(store);
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return reply;
    }
}
