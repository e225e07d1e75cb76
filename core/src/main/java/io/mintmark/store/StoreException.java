package io.mintmark.store;

import io.mintmark.internal.masking.MaskedCause;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call to a store failed. The message and the cause reach logs and users, so they must hold no secret. Since drivers
 * repeat their URLs, the factories that take a cause mask a URL's password in both.
 */
public final class StoreException extends Exception {
    private static final long serialVersionUID = 1;

    private final boolean permanent;

    private StoreException(String message, @Nullable Throwable cause, boolean permanent) {
        super(message, cause);
        this.permanent = permanent;
    }

    /** A failure that may pass by itself, such as a time-out. A starting box waits for it to pass. */
    public static StoreException temporary(String message) {
        return new StoreException(message, null, false);
    }

    /** As {@link #temporary(String)}, with a cause. */
    public static StoreException temporary(String message, Throwable cause) {
        return new StoreException(MaskedCause.mask(message), MaskedCause.of(cause), false);
    }

    /** A failure that somebody has to fix, such as a wrong password. A starting box gives up; a running one retries. */
    public static StoreException permanent(String message) {
        return new StoreException(message, null, true);
    }

    /** As {@link #permanent(String)}, with a cause. */
    public static StoreException permanent(String message, Throwable cause) {
        return new StoreException(MaskedCause.mask(message), MaskedCause.of(cause), true);
    }

    /** Whether the failure, or any cause of it, is of this type. */
    public static boolean causedBy(Throwable failure, Class<? extends Throwable> type) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MaskedCause.MAX_DEPTH)
                .anyMatch(type::isInstance);
    }

    /** Whether somebody has to fix the cause, so that trying again will not help. */
    public boolean isPermanent() {
        return permanent;
    }
}
