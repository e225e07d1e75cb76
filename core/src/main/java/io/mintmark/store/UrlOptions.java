package io.mintmark.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code NAME=VALUE&…} of a registry's URL. A mistake throws {@link IllegalArgumentException}, with no secret. */
public final class UrlOptions {
    private static final String PASSWORD = "password";
    private static final String PASSWORD_FILE = "password-file";
    private static final String PASSWORD_ENV = "password-env";

    /** The options that {@link #password} reads. */
    public static final List<String> PASSWORDS = List.of(PASSWORD, PASSWORD_FILE, PASSWORD_ENV);

    private final Map<String, String> values = new HashMap<>();

    /** Reads pairs whose values are percent-encoded and whose names are among the known ones. */
    public UrlOptions(List<String> pairs, List<String> known) {
        for (String text : pairs) {
            String[] pair = text.split("=", 2);
            if (pair.length != 2 || !known.contains(pair[0])) {
                throw new IllegalArgumentException(
                        "its options are " + String.join(", ", known) + ", each as NAME=VALUE");
            }
            values.put(pair[0], decode(pair[1]));
        }
    }

    public @Nullable String get(String name) {
        return values.get(name);
    }

    /** The password from the URL, a file's first line or the environment, or null if none is named. It is read anew. */
    public @Nullable String password() {
        if (PASSWORDS.stream().filter(values::containsKey).count() > 1) {
            throw new IllegalArgumentException("it gives the password in more than one way; keep one");
        }
        String file = values.get(PASSWORD_FILE);
        String variable = values.get(PASSWORD_ENV);
        if (file != null) {
            return read(file).lines().findFirst().orElse("");
        }
        if (variable != null && System.getenv(variable) == null) {
            // The name is not repeated: a shell may have put the password in its place.
            throw new IllegalArgumentException("the environment variable that password-env names is not set");
        }
        return variable == null ? values.get(PASSWORD) : System.getenv(variable);
    }

    /** As {@link #password}, for a store that is open: its file may be missing for a moment while it is replaced. */
    public @Nullable String currentPassword() throws StoreException {
        try {
            return password();
        } catch (IllegalArgumentException e) {
            throw StoreException.temporary(String.valueOf(e.getMessage()), e);
        }
    }

    /** The text of a file that an option names. */
    public static String read(String file) {
        try {
            return Files.readString(Path.of(file)).replace("\uFEFF", "");
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "cannot read " + file + " as text (" + e.getClass().getSimpleName() + ")", e);
        }
    }

    static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("a % must be written as %25");
        }
    }
}
