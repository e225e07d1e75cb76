package io.mintmark.simulation;

import io.mintmark.internal.clock.Clock;
import java.util.function.LongConsumer;

/** One machine's clocks. They outlive the boxes that run on it. */
final class SimulatedClock implements Clock {
    private final World world;
    private long sinceMillis;
    private long monotonicThenNanos;
    private long wallAheadThenNanos;
    private long driftPerMillion;

    /** Runs after the wall clock is read and before the reader gets the value. */
    LongConsumer afterReading = millis -> {};

    SimulatedClock(World world) {
        this.world = world;
        this.sinceMillis = world.nowMillis;
        this.monotonicThenNanos = world.random.nextLong();
    }

    @Override
    public long wallMillis() {
        long millis = world.nowMillis + aheadMillis();
        afterReading.accept(millis);
        return millis;
    }

    @Override
    public long monotonicNanos() {
        return monotonicThenNanos + (world.nowMillis - sinceMillis) * 1_000_000 + driftNanos();
    }

    long aheadMillis() {
        return Math.floorDiv(wallAheadThenNanos + driftNanos(), 1_000_000);
    }

    void setAhead(long millis) {
        rebase();
        wallAheadThenNanos = millis * 1_000_000;
    }

    /** Both clocks hang on one crystal, so they drift together. */
    void drift(long perMillion) {
        rebase();
        driftPerMillion = perMillion;
    }

    /** Takes back the monotonic time that will pass during a suspend, in which nothing reads it. */
    void suspend(long millis) {
        monotonicThenNanos -= millis * (1_000_000 + driftPerMillion);
    }

    private long driftNanos() {
        return (world.nowMillis - sinceMillis) * driftPerMillion;
    }

    private void rebase() {
        monotonicThenNanos = monotonicNanos();
        wallAheadThenNanos += driftNanos();
        sinceMillis = world.nowMillis;
    }
}
