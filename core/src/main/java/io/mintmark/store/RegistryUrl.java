package io.mintmark.store;

import io.mintmark.internal.masking.MaskedCause;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a registry is. Printing it is safe: {@link #toString} masks passwords.
 *
 * @param text the URL as the user wrote it, with any password
 */
public record RegistryUrl(String text) {
    // Greedy, because a password may hold any character, and people forget to escape it.
    private static final Pattern USER_INFO = Pattern.compile("(?s)^([\\w:]*/+[^:]*:|[^:]*:(?!/)).*@");

    /** The part before the first colon in lower case, or an empty string. */
    public String scheme() {
        return text.substring(0, Math.max(0, text.indexOf(':'))).toLowerCase(Locale.ROOT);
    }

    /** The part after the scheme's colon, with any password. */
    public String afterScheme() {
        return text.substring(text.indexOf(':') + 1);
    }

    @Override
    public String toString() {
        if (scheme().equals("file")) {
            return text;
        }
        if (text.matches("(?is)rediss?://[^:]*@[^@]*")
                && !MaskedCause.PARAMETER.matcher(text).find()) {
            // Some Redis clients take what stands alone before the @ for a password.
            return text.replaceFirst("(?s)//.*@", "//***@");
        }
        Matcher parameter = MaskedCause.PARAMETER.matcher(text);
        if (parameter.find() && text.indexOf('@', parameter.start()) >= 0) {
            return scheme() + ":***"; // The two ways to give a password overlap, so no part is safe to show.
        }
        return USER_INFO.matcher(parameter.replaceFirst("$1***")).replaceFirst("$1***@");
    }
}
