package io.mintmark.internal.mint;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.IdSource;
import io.mintmark.IdUnavailableException;
import io.mintmark.Layout;
import io.mintmark.PendingIds;
import io.mintmark.Refusal;
import io.mintmark.Refusal.Reason;
import io.mintmark.internal.clock.Clock;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Serves callers from a {@link Mint}. When that has no ID, this decides between a bounded wait and a refusal. */
public final class WaitPolicy implements IdSource {
    /** How long a call waits for a renewal when the clock has passed the grant. */
    static final long GRANT_TIMEOUT_NANOS = SECONDS.toNanos(1);

    /** How long a call waits for its turn, beyond the largest step back of the clock. */
    public static final long TURN_TIMEOUT_NANOS = SECONDS.toNanos(5);

    /** How long an interrupted thread still waits, so that the ordinary end of a millisecond does not fail its call. */
    static final long INTERRUPT_GRACE_NANOS = MILLISECONDS.toNanos(20);

    private static final long MIN_PAUSE_NANOS = 50_000;
    private static final long MAX_PAUSE_NANOS = 1_000_000;
    private static final long NANOS_PER_SLEEPER = 40_000;
    private static final long MAX_CROWD_NANOS = 100_000_000;

    private final Mint mint;
    private final Clock clock;
    private final GrantSource grantSource;
    private final Consumer<String> steppedBackAlarm;
    private final long maxStepMillis;
    private final String maxStepOption;
    private final long epochMillis;
    private final long endMillis;

    private final AtomicInteger sleepers = new AtomicInteger();
    private final AtomicLongArray refusals = new AtomicLongArray(Reason.values().length);

    // Nothing is minted while the clock is behind, so the last ID's millisecond names the episode.
    private final AtomicLong alarmedAtMillis = new AtomicLong(Long.MIN_VALUE);

    public WaitPolicy(
            Mint mint,
            Layout layout,
            Clock clock,
            long maxStepMillis,
            String maxStepOption,
            GrantSource grantSource,
            Consumer<String> steppedBackAlarm) {
        this.mint = mint;
        this.clock = clock;
        this.grantSource = grantSource;
        this.steppedBackAlarm = steppedBackAlarm;
        this.maxStepMillis = maxStepMillis;
        this.maxStepOption = maxStepOption;
        this.epochMillis = layout.epoch().toEpochMilli();
        this.endMillis = layout.end().toEpochMilli();
    }

    @Override
    public long nextId() {
        long id = mint.take(1);
        return id != Mint.NONE ? id : awaitId();
    }

    private long awaitId() {
        long sinceNanos = clock.monotonicNanos();
        boolean interrupted = false;
        try {
            long id;
            do {
                interrupted |= Thread.interrupted();
                sleep(pauseNanos(sinceNanos), interrupted, sinceNanos);
                id = mint.take(1);
            } while (id == Mint.NONE);
            return id;
        } finally {
            restoreInterrupt(interrupted);
        }
    }

    @Override
    public void nextIds(long[] into) {
        PendingIds batch = begin(into);
        long pauseNanos = batch.advance();
        long sinceNanos = pauseNanos == 0 ? 0 : clock.monotonicNanos();
        boolean interrupted = false;
        try {
            for (; pauseNanos > 0; pauseNanos = batch.advance()) {
                interrupted |= Thread.interrupted();
                sleep(pauseNanos, interrupted, sinceNanos);
            }
        } finally {
            restoreInterrupt(interrupted);
        }
    }

    public PendingIds begin(long[] into) {
        return new Batch(into, true);
    }

    /** For reactive code, where BlockHound counts even a short spin as blocking. */
    public PendingIds beginWithoutSpinning(long[] into) {
        return new Batch(into, false);
    }

    /** Why the box is not ready, or null if it is. */
    public @Nullable Refusal notReadyReason() {
        return refusalAfter(GRANT_TIMEOUT_NANOS);
    }

    public long idCount() {
        return mint.idCount();
    }

    @SuppressWarnings("EnumOrdinal") // The array is private and sized by the same enum.
    public long refusalCount(Reason reason) {
        return refusals.get(reason.ordinal());
    }

    /** A waiting thread has its flag cleared, or it would spin instead of sleeping. */
    private static void restoreInterrupt(boolean interrupted) {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** The more threads sleep, the longer each does, so that their waking takes only a small part of a core. */
    private void sleep(long pauseNanos, boolean interrupted, long sinceNanos) {
        if (interrupted && clock.monotonicNanos() - sinceNanos > INTERRUPT_GRACE_NANOS) {
            throw new IdUnavailableException(
                    new Refusal(Reason.OVERLOADED, "the thread was interrupted while it waited for an ID"));
        }
        long crowdNanos = Math.min(sleepers.incrementAndGet() * NANOS_PER_SLEEPER, MAX_CROWD_NANOS);
        // By chance, or they would wake in a bunch and leave whole milliseconds unused.
        LockSupport.parkNanos(Math.max(pauseNanos, ThreadLocalRandom.current().nextLong(crowdNanos)));
        sleepers.decrementAndGet();
    }

    /** Returns how long to pause before the next try, or throws the refusal. */
    @SuppressWarnings("EnumOrdinal")
    private long pauseNanos(long sinceNanos) {
        long waitedNanos = clock.monotonicNanos() - sinceNanos;
        Refusal refusal = refusalAfter(waitedNanos);
        if (refusal != null) {
            refusals.incrementAndGet(refusal.reason().ordinal());
            throw new IdUnavailableException(refusal);
        }
        // Short at first, to lose little of the next millisecond; longer later, so that a crowd burns no core.
        return Math.min(MIN_PAUSE_NANOS + waitedNanos / 16, MAX_PAUSE_NANOS);
    }

    private @Nullable Refusal refusalAfter(long waitedNanos) {
        if (mint.isClosed()) {
            return new Refusal(Reason.NO_LEASE, grantSource.closedReason());
        }
        long lastMillis = mint.lastMillis();
        long nowMillis = clock.wallMillis();
        boolean timedOut = waitedNanos >= MILLISECONDS.toNanos(maxStepMillis) + TURN_TIMEOUT_NANOS;
        if (nowMillis > endMillis) {
            return new Refusal(
                    Reason.CLOCK_AHEAD,
                    "the clock reads " + at(nowMillis) + ", past the layout's end, " + at(endMillis));
        }
        if (nowMillis < lastMillis) {
            boolean waitedOut = nowMillis >= epochMillis && lastMillis - nowMillis <= maxStepMillis && !timedOut;
            return waitedOut ? null : steppedBack(lastMillis, nowMillis);
        }
        long grantedMillis = mint.grantedFrom(nowMillis);
        if (grantedMillis != nowMillis) {
            return ungranted(grantedMillis, waitedNanos);
        }
        return timedOut
                ? new Refusal(Reason.OVERLOADED, "every ID of each millisecond is taken; add lanes or boxes")
                : null;
    }

    private Refusal steppedBack(long lastMillis, long nowMillis) {
        String detail = nowMillis < epochMillis
                ? "the clock reads " + at(nowMillis) + ", before the layout's epoch, " + at(epochMillis)
                : "the clock is " + (lastMillis - nowMillis) + "ms behind the last ID, and " + maxStepOption
                        + " waits out " + maxStepMillis + "ms; minting resumes at " + at(lastMillis)
                        + ", or after a restart";
        if (alarmedAtMillis.getAndSet(lastMillis) != lastMillis) {
            steppedBackAlarm.accept(detail);
        }
        return new Refusal(Reason.CLOCK_MOVED_BACK, detail);
    }

    private @Nullable Refusal ungranted(long grantedMillis, long waitedNanos) {
        Refusal lastFailure = grantSource.requestGrant();
        if (lastFailure != null) {
            return lastFailure;
        }
        if (grantedMillis != Long.MAX_VALUE) {
            return new Refusal(
                    Reason.NO_LEASE,
                    "waiting until " + at(grantedMillis)
                            + ", because another box may have used this node id before then");
        }
        return waitedNanos < GRANT_TIMEOUT_NANOS
                ? null
                : new Refusal(Reason.NO_LEASE, "the grant has run out; waiting for the registry to renew it");
    }

    private static Instant at(long millis) {
        return Instant.ofEpochMilli(millis);
    }

    /** Keeps what it has while it waits, and waits anew after each part that it gets. */
    private final class Batch implements PendingIds {
        private final long[] into;
        private final boolean spins;
        private int filled;
        private boolean waiting;
        private long sinceNanos;

        Batch(long[] into, boolean spins) {
            this.spins = spins;
            this.into = into;
        }

        @Override
        public long advance() {
            while (filled < into.length) {
                int wanted = into.length - filled;
                long first = mint.take(wanted, spins);
                if (first == Mint.NONE) {
                    sinceNanos = waiting ? sinceNanos : clock.monotonicNanos();
                    waiting = true;
                    return pauseNanos(sinceNanos);
                }
                int length = mint.runLength(first, wanted);
                for (int i = 0; i < length; i++) {
                    into[filled + i] = first + i;
                }
                filled += length;

                waiting = false;
            }
            return 0;
        }
    }
}
