package io.mintmark.internal.clock;

import java.util.concurrent.atomic.AtomicLong;

/** A clock that moves only when a test moves it. */
public final class ManualClock implements Clock {
    /** 2027-01-01T00:00:00Z. */
    public static final long T = 1_798_761_600_000L;

    private final AtomicLong wallMillis = new AtomicLong(T);

    // About to overflow, so that code that compares readings, and not their difference, goes wrong.
    private final AtomicLong monotonicNanos = new AtomicLong(Long.MAX_VALUE - 500_000_000);

    @Override
    public long wallMillis() {
        return wallMillis.get();
    }

    @Override
    public long monotonicNanos() {
        return monotonicNanos.get();
    }

    /** Lets time pass on both clocks. */
    public void pass(long millis) {
        step(millis);
        passMonotonic(millis);
    }

    public void passMonotonic(long millis) {
        monotonicNanos.addAndGet(millis * 1_000_000);
    }

    /** Moves the wall clock alone. */
    public void step(long millis) {
        wallMillis.addAndGet(millis);
    }

    public void set(long millis) {
        wallMillis.set(millis);
    }
}
