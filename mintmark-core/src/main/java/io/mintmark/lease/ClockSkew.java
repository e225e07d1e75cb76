package io.mintmark.lease;

/**
 * The box's clock against one reading of the store's.
 *
 * @param aheadMillis the box's clock when the reply came, less the store's reading
 * @param roundTripMillis how old the reading may be
 */
record ClockSkew(long aheadMillis, long roundTripMillis, long leaseMillis) {
    boolean isAhead() {
        return aheadMillis - roundTripMillis > ClockGate.toleranceMillis(leaseMillis);
    }

    boolean isBehind() {
        return -aheadMillis > ClockGate.toleranceMillis(leaseMillis);
    }

    String describe() {
        return "this box's clock is " + Math.abs(aheadMillis) / 1000 + "s " + (isBehind() ? "behind" : "ahead of")
                + " the registry's, more than a third of the lease; correct whichever clock is wrong";
    }
}
