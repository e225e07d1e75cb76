package io.mintmark.lease;

/**
 * Keeps a clock that runs ahead out of the registry, where it would hold a node id, and date IDs, far in the future.
 *
 * <p>The reference is the latest that the store's clock is known to be. It is carried forward on the monotonic clock,
 * so that a store whose own clock steps back stops no box at once. It is carried a thousandth too slowly: otherwise a
 * box whose two clocks both run fast would take the reference along with them.
 */
record ClockGate(long referenceMillis, long atNanos) {
    static final ClockGate UNSET = new ClockGate(Long.MIN_VALUE / 2, 0);

    static long toleranceMillis(long leaseMillis) {
        return leaseMillis / 3;
    }

    ClockGate seeing(long storeMillis, Now now) {
        return new ClockGate(Math.max(referenceAt(now), storeMillis), now.monotonicNanos());
    }

    boolean isOpen(Now now, long leaseMillis) {
        return now.wallMillis() - referenceAt(now) <= toleranceMillis(leaseMillis);
    }

    private long referenceAt(Now now) {
        return referenceMillis + now.millisSince(atNanos) * 999 / 1000;
    }
}
