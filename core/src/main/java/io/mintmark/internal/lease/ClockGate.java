package io.mintmark.internal.lease;

/**
 * Keeps a clock that runs ahead out of the registry, where it would hold a node id, and date IDs, far in the future.
 *
 * <p>The reference is the middle one of three opinions: the store's clock, the box's, and the last reference carried
 * forward on the monotonic clock. So one wrong clock is outvoted: a store whose clock steps back stops no box at once,
 * and a reading from the future opens nothing. The reference is carried a thousandth too slowly: otherwise a box whose
 * two clocks both run fast would take it along with them.
 */
record ClockGate(long referenceMillis, long atNanos) {
    static final ClockGate UNSET = new ClockGate(Long.MIN_VALUE / 2, 0);

    static long toleranceMillis(long leaseMillis) {
        return leaseMillis / 3;
    }

    /** Every grant ends within this time of the store's clock: a lease after a clock that the gate let run ahead. */
    static long settlingMillis(long leaseMillis) {
        return leaseMillis + toleranceMillis(leaseMillis) + 2 * ClockReading.ROUNDING_MILLIS;
    }

    ClockGate seeing(ClockReading reading) {
        Now now = reading.now();
        long earlier = Math.min(reading.storeMillis(), now.wallMillis());
        long later = Math.max(reading.storeMillis(), now.wallMillis());
        return new ClockGate(Math.max(earlier, Math.min(later, referenceAt(now))), now.monotonicNanos());
    }

    boolean isOpen(Now now, long leaseMillis) {
        return now.wallMillis() - referenceAt(now) <= toleranceMillis(leaseMillis);
    }

    /** The latest millisecond that both the box's clock and the store's have reached. */
    long agreedMillis(Now now) {
        return Math.min(now.wallMillis(), referenceAt(now));
    }

    private long referenceAt(Now now) {
        return referenceMillis + now.millisSince(atNanos) * 999 / 1000;
    }
}
