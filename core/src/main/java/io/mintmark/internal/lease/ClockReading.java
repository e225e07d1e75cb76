package io.mintmark.internal.lease;

/**
 * One reading of the store's clock.
 *
 * @param now the box's clocks when the reply came
 * @param roundTripMillis how old the reading may be
 */
record ClockReading(long storeMillis, Now now, long roundTripMillis) {
    /** A store may round its clock down by this much. */
    static final long ROUNDING_MILLIS = 1000;

    boolean isBoxAhead(long leaseMillis) {
        return aheadMillis() - roundTripMillis > ClockGate.toleranceMillis(leaseMillis);
    }

    boolean isBoxBehind(long leaseMillis) {
        return -aheadMillis() > ClockGate.toleranceMillis(leaseMillis);
    }

    boolean isDisputed(long leaseMillis) {
        return isBoxAhead(leaseMillis) || isBoxBehind(leaseMillis);
    }

    boolean mayBePast(long millis) {
        return storeMillis + ROUNDING_MILLIS > millis;
    }

    String describeSkew() {
        return "this box's clock is " + Math.abs(aheadMillis()) / 1000 + "s "
                + (aheadMillis() < 0 ? "behind" : "ahead of")
                + " the registry's, more than a third of the lease; correct whichever clock is wrong";
    }

    private long aheadMillis() {
        return now.wallMillis() - storeMillis;
    }
}
