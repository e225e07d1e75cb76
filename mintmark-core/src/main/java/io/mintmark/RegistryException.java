package io.mintmark;

/** The registry cannot be reached or read, or does not admit this box. The message names the cause and the remedy. */
public final class RegistryException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public RegistryException(String message) {
        super(message);
    }
}
