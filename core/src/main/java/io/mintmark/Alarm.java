package io.mintmark;

import java.time.Instant;
import java.util.Locale;

/** Something that an operator should know. It is raised once when the problem begins, however long that lasts. */
public record Alarm(Kind kind, Instant time, String message) {
    /** The kinds of alarm. Each prints as its name in logs and metrics, such as {@code lease_lost}. */
    public enum Kind {
        /** The clock stepped back further than is waited out. The box refuses until it has caught up. */
        CLOCK_MOVED_BACK,
        /** The clock is far ahead of the store's. The box does not renew until they agree. */
        CLOCK_AHEAD,
        /** The clock and the store's disagree by more than a third of a lease, but the box still renews. */
        CLOCK_SKEWED,
        /** The store does not answer, or is too slow for all lanes. The box mints until its grant runs out. */
        RENEWAL_FAILING,
        /** The node id's record is no longer this box's. The box claims another. */
        LEASE_LOST,
        /** The store lost a confirmed write, or may have. No other alarm can mean a duplicate. */
        RECORD_WENT_BACKWARDS,
        /** The record of a node id cannot be read. No box uses that id until it is repaired. */
        RECORD_CORRUPT,
        /** A background thread met an error, such as a full heap or a listener that throws. The box goes on, unless the message says that it has stopped. */
        INTERNAL_ERROR;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
