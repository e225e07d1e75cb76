package io.mintmark.internal.lease;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.mintmark.internal.clock.Clock;

/** One reading of a box's two clocks. */
record Now(long wallMillis, long monotonicNanos) {
    static Now on(Clock clock) {
        return new Now(clock.wallMillis(), clock.monotonicNanos());
    }

    long nanosAfter(long millis) {
        return monotonicNanos + MILLISECONDS.toNanos(millis);
    }

    long millisSince(long nanos) {
        return NANOSECONDS.toMillis(monotonicNanos - nanos);
    }
}
