package io.mintmark;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The stretch of a registry's life since its last fence, as somebody saw it. A copy of a registry keeps its id, but
 * begins an era of its own. The times are the store's.
 *
 * @param name random
 * @param checked when it was last seen to be the present era
 * @param move names the move to another store that is under way, or is null
 */
public record Era(
        String name,
        Instant since,
        Instant checked,
        @Nullable String move) {
    // Stores round their clocks, and a failover may change the clock.
    private static final Duration MARGIN = Duration.ofSeconds(2);

    /** Whether both are of one store, or of the two stores of one move. */
    public boolean agreesWith(Era other) {
        return name.equals(other.name) || (move != null && move.equals(other.move));
    }

    /** Whether the other era began later, and this one went on all the same. Then the other is of a live copy. */
    public boolean hasLiveCopy(Era other) {
        boolean later = other.since.equals(since) ? other.name.compareTo(name) > 0 : other.since.isAfter(since);
        return later && !agreesWith(other) && checked.isAfter(other.since.plus(MARGIN));
    }
}
