package io.mintmark.internal.masking;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Stands in for a cause that shows a password, as when a driver repeats its URL. It has the same stack trace. */
public final class MaskedCause extends Exception {
    private static final long serialVersionUID = 1;
    // Causes can form a loop.
    public static final int MAX_DEPTH = 16;
    /** A password given as an option. Greedy, because a password may hold any character. */
    public static final Pattern PARAMETER = Pattern.compile("(?is)((?:pass(?:word|wd)?|pwd)\\d?=).*");

    private static final Pattern USER_INFO = Pattern.compile("(?s)(://[^:/\\s]*:).*@");

    private MaskedCause(Throwable original, @Nullable Throwable cause) {
        super(mask(original.toString()), cause);
        setStackTrace(original.getStackTrace());
    }

    /** The failure itself if nothing in it shows a password, or else a masked copy. */
    public static Throwable of(Throwable failure) {
        return of(failure, MAX_DEPTH);
    }

    /** Hides all that may be a URL's password. That can hold any character, so more may be lost. */
    public static String mask(String text) {
        String masked = PARAMETER.matcher(text).replaceFirst("$1***");
        // If an @ was hidden just now, a login may have begun before it.
        boolean hidAt = text.indexOf('@', Math.max(0, masked.length() - "***".length())) >= 0 && !masked.equals(text);
        return USER_INFO.matcher(hidAt ? masked + "@" : masked).replaceFirst("$1***@");
    }

    private static Throwable of(Throwable failure, int depthLeft) {
        if (depthLeft == 0) {
            return new MaskedCause(failure, null);
        }
        Throwable cause = failure.getCause();
        Throwable safeCause = cause == null ? null : of(cause, depthLeft - 1);
        boolean safe =
                !(safeCause instanceof MaskedCause) && mask(failure.toString()).equals(failure.toString());
        for (Throwable suppressed : failure.getSuppressed()) {
            safe &= !(of(suppressed, depthLeft / 2) instanceof MaskedCause);
        }
        return safe ? failure : new MaskedCause(failure, safeCause);
    }
}
