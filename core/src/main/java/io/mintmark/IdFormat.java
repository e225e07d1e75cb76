package io.mintmark;

import java.util.Locale;
import java.util.regex.Pattern;

/** The two ways to write an ID as text. */
public enum IdFormat {
    DECIMAL {
        @Override
        public String format(long id) {
            return Long.toString(requireId(id));
        }

        @Override
        public long parse(String text) {
            if (!isDigits(text)) {
                throw notAnId(text, "a decimal ID has digits only");
            }
            try {
                return Long.parseLong(text);
            } catch (NumberFormatException e) {
                throw notAnId(text, "the largest is " + Long.MAX_VALUE);
            }
        }
    },

    /** 13 characters of Crockford's alphabet, which sort as the numbers do. */
    BASE32 {
        @Override
        public String format(long id) {
            char[] text = new char[BASE32_LENGTH];
            long rest = requireId(id);
            for (int i = BASE32_LENGTH - 1; i >= 0; i--, rest >>= 5) {
                text[i] = ALPHABET.charAt((int) (rest & 31));
            }
            return new String(text);
        }

        @Override
        public long parse(String text) {
            if (!BASE32_TEXT.matcher(text).matches()) {
                throw notAnId(text, "write it in decimal digits or as 13 base32 characters");
            }
            // Crockford's alphabet reads the letters that look like digits as those digits.
            String digits = text.toUpperCase(Locale.ROOT)
                    .replace('O', '0')
                    .replace('I', '1')
                    .replace('L', '1');
            if (digits.charAt(0) > '7') {
                throw notAnId(text, "the largest is " + format(Long.MAX_VALUE));
            }
            return digits.chars().asLongStream().reduce(0, (id, digit) -> (id << 5) | ALPHABET.indexOf((int) digit));
        }
    };

    private static final String ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    private static final int BASE32_LENGTH = 13;
    private static final int MAX_ECHO_LENGTH = 40;
    private static final Pattern BASE32_TEXT = Pattern.compile("(?i)[0-9A-TV-Z]{13}");
    private static final Pattern WITH_POINT = Pattern.compile("\\d+\\.0+");
    private static final Pattern SCIENTIFIC = Pattern.compile("\\d([.,]\\d*[eE]\\+?|[eE]\\+)\\d+");

    /** Writes an ID, which must not be negative. */
    public abstract String format(long id);

    /**
     * Reads an ID in this form.
     *
     * @throws IllegalArgumentException if the text is not one
     */
    public abstract long parse(String text);

    /** Returns the form that the text is in: digits alone are decimal. */
    public static IdFormat of(String text) {
        return isDigits(text) ? DECIMAL : BASE32;
    }

    static long requireId(long id) {
        if (id < 0) {
            throw notAnId(Long.toString(id), "IDs are not negative");
        }
        return id;
    }

    private static boolean isDigits(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return !text.isEmpty();
    }

    private static IllegalArgumentException notAnId(String text, String rule) {
        String shown = text.length() > MAX_ECHO_LENGTH ? text.substring(0, MAX_ECHO_LENGTH) + "..." : text;
        String cause = SCIENTIFIC.matcher(text).matches()
                ? "its last digits are lost, as happens in a spreadsheet; export the column as text"
                : WITH_POINT.matcher(text).matches()
                        ? "it has been a floating-point number, and may have lost digits; export the column as text"
                        : rule;
        return new IllegalArgumentException("'" + shown.replaceAll("\\p{Cc}", "?") + "' is not an ID: " + cause);
    }
}
