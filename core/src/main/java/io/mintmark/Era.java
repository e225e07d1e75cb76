package io.mintmark;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The stretch of a registry's life since its last fence, as somebody saw it. A copy of a registry keeps its id, but
 * begins an era of its own. The times are the store's. */
public final class Era {
    // Stores round their clocks, and a failover may change the clock.
    private static final Duration MARGIN = Duration.ofSeconds(2);

    private record Fields(
            String name,
            Instant since,
            Instant checked,
            @Nullable String move) {}

    private final Fields fields;

    public Era(String name, Instant since, Instant checked, @Nullable String move) {
        fields = new Fields(name, since, checked, move);
    }

    /** A random name. */
    public String name() {
        return fields.name();
    }

    /** When it began. */
    public Instant since() {
        return fields.since();
    }

    /** When it was last seen to be the present era. */
    public Instant checked() {
        return fields.checked();
    }

    /** The name of the move to another store that is under way, or null. */
    public @Nullable String move() {
        return fields.move();
    }

    /** Whether both are of one store, or of the two stores of one move(). */
    public boolean agreesWith(Era other) {
        return name().equals(other.name()) || (move() != null && move().equals(other.move()));
    }

    /** Whether the other era began later, and this one went on all the same. Then the other is of a live copy. */
    public boolean hasLiveCopy(Era other) {
        boolean later = other.since().equals(since())
                ? other.name().compareTo(name()) > 0
                : other.since().isAfter(since());
        return later && !agreesWith(other) && checked().isAfter(other.since().plus(MARGIN));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Era that && fields.equals(that.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    @Override
    public String toString() {
        return fields.toString().replaceFirst("Fields", "Era");
    }
}
