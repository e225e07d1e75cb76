package io.mintmark;

import org.jspecify.annotations.Nullable;

/** The registry cannot be reached or read, or does not admit this box. The message names the cause and the remedy. */
public final class RegistryException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public RegistryException(String message) {
        super(message);
    }

    public RegistryException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
