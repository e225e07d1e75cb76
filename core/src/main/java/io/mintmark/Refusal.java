package io.mintmark;

import java.util.Locale;

/**
 * Why a box hands out no ID now. Another box may.
 *
 * @param detail a sentence for people, with the cause and any remedy
 */
public record Refusal(Reason reason, String detail) {
    /** The kinds of refusal. Each prints as its code on the wire, such as {@code no_lease}. */
    public enum Reason {
        /** The clock is too far behind the last ID, or before the layout's epoch. */
        CLOCK_MOVED_BACK,
        /** The clock is too far ahead of the store's, or past the layout's end. */
        CLOCK_AHEAD,
        /** The registry has not granted this millisecond to the box. */
        NO_LEASE,
        /** More IDs are wanted than can be handed out. */
        OVERLOADED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Override
    public String toString() {
        return reason + ": " + detail;
    }
}
