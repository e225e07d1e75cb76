package io.mintmark;

/**
 * An option of a {@code Mintmark.Builder} is out of range, is missing, or conflicts with another. The message names the
 * cause and the fix, and spells options as the builder's {@code optionNames} does.
 */
public final class InvalidOptionException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final String option;

    public InvalidOptionException(String option, String message) {
        super(message);
        this.option = option;
    }

    /** The option to change, with no prefix, such as {@code node-id}. */
    public String option() {
        return option;
    }
}
