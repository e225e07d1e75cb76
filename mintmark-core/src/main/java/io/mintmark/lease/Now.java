package io.mintmark.lease;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

/** The one reading of the clocks that a step of the lease machine sees. */
record Now(long wallMillis, long monotonicNanos) {
    long nanosAfter(long millis) {
        return monotonicNanos + MILLISECONDS.toNanos(millis);
    }

    long millisSince(long nanos) {
        return NANOSECONDS.toMillis(monotonicNanos - nanos);
    }
}
