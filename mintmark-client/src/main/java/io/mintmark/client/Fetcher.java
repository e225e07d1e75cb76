package io.mintmark.client;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Gets one batch from whichever box gives it first: after a failure it asks the next, and after a delay it asks both. */
final class Fetcher {
    private static final long IDLE_POLL_NANOS = MILLISECONDS.toNanos(5);
    private static final long[] FAILED = {};

    private final Roster roster;
    private final Executor threads;
    private final long hedgeAfterNanos;

    Fetcher(Roster roster, Executor threads, Duration hedgeAfter) {
        this.roster = roster;
        this.threads = threads;
        this.hedgeAfterNanos = hedgeAfter.toNanos();
    }

    /** Returns null at the deadline. The IDs of an answer that comes second are dropped, which is harmless. */
    long @Nullable [] fetch(int count, long deadlineNanos) throws InterruptedException {
        BlockingQueue<long[]> answers = new LinkedBlockingQueue<>();
        Set<Roster.Member> asked = ConcurrentHashMap.newKeySet();
        for (long leftNanos; (leftNanos = deadlineNanos - System.nanoTime()) > 0; ) {
            Roster.Choice choice = roster.choose();
            if (choice != null && asked.add(choice.member())) {
                threads.execute(() -> {
                    long[] ids = ask(choice, count);
                    asked.remove(choice.member());
                    answers.add(ids);
                });
            }
            long[] ids =
                    answers.poll(Math.min(leftNanos, choice == null ? IDLE_POLL_NANOS : hedgeAfterNanos), NANOSECONDS);
            if (ids == null && choice != null) {
                roster.slow(choice.member());
            } else if (ids != null && ids.length == count) {
                return ids;
            }
        }
        return null;
    }

    /** The same on another thread. The batch is empty if none came in time, or the client is closed. */
    CompletableFuture<long[]> fetchLater(int count, Duration timeout) {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        try {
            return CompletableFuture.supplyAsync(
                    () -> {
                        try {
                            return requireNonNullElse(fetch(count, deadlineNanos), FAILED);
                        } catch (InterruptedException | RejectedExecutionException closing) {
                            return FAILED;
                        }
                    },
                    threads);
        } catch (RejectedExecutionException closed) {
            return completedFuture(FAILED);
        }
    }

    private long[] ask(Roster.Choice choice, int count) {
        try {
            long[] ids = choice.member().endpoint.ids(count, choice.origin());
            roster.answered(choice);
            return ids;
        } catch (Trouble trouble) {
            roster.failed(choice.member(), trouble);
            return FAILED;
        }
    }
}
