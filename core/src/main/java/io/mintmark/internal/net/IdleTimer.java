package io.mintmark.internal.net;

import io.mintmark.internal.clock.Clock;
import io.mintmark.internal.clock.SystemClock;
import java.time.Duration;

/**
 * Tells a store when its connections have been idle for so long, as in a pause or a suspend, that a firewall may have
 * dropped them without a word. A caller waits a second for a renewal, so the store cannot wait for a time-out to find out.
 */
public final class IdleTimer {
    // A running box calls its store at least every 10 s.
    private static final Duration MAX_IDLE = Duration.ofSeconds(12);

    private final Clock clock;
    private long lastNanos;
    private long lastMillis;

    /** Starts it. */
    public IdleTimer() {
        this(SystemClock.INSTANCE);
    }

    IdleTimer(Clock clock) {
        this.clock = clock;
        lastNanos = clock.monotonicNanos();
        lastMillis = clock.wallMillis();
    }

    /** Notes a use, and returns whether the last one was too long ago. */
    public synchronized boolean useAfterLongIdle() {
        long nowNanos = clock.monotonicNanos();
        long nowMillis = clock.wallMillis();
        // Only the wall clock shows a suspend.
        boolean tooLong = nowNanos - lastNanos > MAX_IDLE.toNanos() || nowMillis - lastMillis > MAX_IDLE.toMillis();
        lastNanos = nowNanos;
        lastMillis = nowMillis;
        return tooLong;
    }
}
