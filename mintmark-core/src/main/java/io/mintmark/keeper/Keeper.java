package io.mintmark.keeper;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.Refusal;
import io.mintmark.lease.Leases;
import io.mintmark.lease.Reply;
import io.mintmark.lease.Request;
import io.mintmark.mint.Grantor;
import io.mintmark.store.Store;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The thread that joins a box's {@link Leases} to its store. It owns the store, and closes it when it ends. */
public final class Keeper implements Grantor {
    private static final long RELEASE_PATIENCE_SECONDS = 5;

    private final Leases leases;
    private final Store store;
    private final Thread thread = new Thread(this::run, "mintmark-keeper");
    private final AtomicBoolean hurried = new AtomicBoolean();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    // Not LockSupport: a store that parks this thread would use up the permit, and the wake-up would be lost.
    private final Semaphore wakeUps = new Semaphore(0);
    private final Queue<CompletableFuture<Reply>> listings = new ConcurrentLinkedQueue<>();
    private volatile boolean closing;

    public Keeper(Leases leases, Store store) {
        this.leases = leases;
        this.store = store;
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    @Override
    public @Nullable Refusal hurry() {
        if (!hurried.getAndSet(true)) {
            wakeUps.release();
        }
        return leases.view().hindrance();
    }

    /** Lists the store when the leases have no call to make. The future completes on the keeper's thread. */
    public CompletableFuture<Reply> list() {
        CompletableFuture<Reply> listing = new CompletableFuture<>();
        listings.add(listing);
        wakeUps.release();
        if (ended.isDone()) {
            failListings();
        }
        return listing;
    }

    /** Releases the leases, and returns false if the store took too long for that. An interrupt does not cut it short. */
    public boolean close() {
        closing = true;
        wakeUps.release();
        boolean inTime = ended.completeOnTimeout(false, RELEASE_PATIENCE_SECONDS, SECONDS)
                .join();
        thread.interrupt();
        return inTime;
    }

    private void run() {
        try (store) {
            while (!leases.isFinished() && !thread.isInterrupted()) {
                work();
            }
        } catch (InterruptedException e) {
            thread.interrupt();
        } finally {
            ended.complete(true);
            failListings();
        }
    }

    private void failListings() {
        for (CompletableFuture<Reply> listing; (listing = listings.poll()) != null; ) {
            listing.complete(new Reply.Failure("this box is closed", true));
        }
    }

    private void work() throws InterruptedException {
        wakeUps.drainPermits();
        if (closing || leases.view().rejection() != null) {
            leases.close();
        }
        leases.tick(hurried.getAndSet(false));
        Leases.Call call = leases.nextCall();
        if (call != null) {
            leases.answer(call, call.request().sendTo(store));
        } else if (!leases.isFinished()) {
            idle();
        }
    }

    private void idle() throws InterruptedException {
        CompletableFuture<Reply> listing = listings.poll();
        if (listing != null) {
            listing.complete(new Request.ListAll().sendTo(store));
        } else {
            wakeUps.tryAcquire(leases.nanosUntilDue(), NANOSECONDS);
        }
    }
}
