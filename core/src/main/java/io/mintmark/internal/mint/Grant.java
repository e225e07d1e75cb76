package io.mintmark.internal.mint;

/**
 * The right to mint with a node id in the milliseconds above {@code floorMillis}, up to and including {@code
 * untilMillis}. No two grants of one node id share a millisecond, and so no two boxes share an ID.
 */
public record Grant(int nodeId, long floorMillis, long untilMillis) {
    public boolean covers(long millis) {
        return floorMillis < millis && millis <= untilMillis;
    }
}
