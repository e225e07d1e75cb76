package io.mintmark.internal.lease;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The outcome of a {@link Request}. */
public sealed interface Reply {
    record Value(@Nullable String text) implements Reply {}

    record Swapped(boolean confirmed) implements Reply {}

    record Listing(Map<String, String> entries) implements Reply {}

    record Era(String era) implements Reply {}

    record Time(long storeMillis) implements Reply {}

    /** The outcome is unknown: a write may have landed, or may land later. */
    record Failure(
            String message, boolean permanent, @Nullable Throwable cause) implements Reply {
        public Failure(String message, boolean permanent) {
            this(message, permanent, null);
        }
    }
}
