package io.mintmark.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a list with one ID a line, as people and spreadsheets save it: blank lines, quotes and a heading are passed over. */
final class IdLines {
    private static final int LONGEST_LINE = 1000;
    private static final Pattern WRAPPING = Pattern.compile("^[\\s\\uFEFF\\u00A0\"']+|[\\s\\u00A0\"',;]+$");

    // A run of letters with no digit in it. Even in base32, an ID starts with a digit.
    private static final Pattern HEADING = Pattern.compile("\\p{L}\\P{N}*");

    private final BufferedReader reader;
    private final StringBuilder line = new StringBuilder();
    private long number;
    private boolean afterCarriageReturn;
    private @Nullable String heading;
    private boolean started;

    IdLines(InputStream in) {
        reader = new BufferedReader(new InputStreamReader(in, UTF_8));
    }

    /** The next line that should hold an ID, or null at the end. */
    @Nullable
    String next() throws IOException {
        while (readLine()) {
            String text = WRAPPING.matcher(line).replaceAll("");
            if (!started && heading == null && HEADING.matcher(text).matches()) {
                heading = text;
            } else if (!text.isEmpty()) {
                started = true;
                return text;
            }
        }
        // A word with nothing under it was no heading, but a mistake.
        String lone = started ? null : heading;
        started = true;
        return lone;
    }

    long number() {
        return number;
    }

    boolean hasMoreReady() throws IOException {
        return reader.ready();
    }

    /** Not {@link BufferedReader#readLine}, which would hold a line of any length. */
    private boolean readLine() throws IOException {
        line.setLength(0);
        int c = reader.read();
        if (c == '\n' && afterCarriageReturn) {
            c = reader.read();
        }
        if (c < 0) {
            return false;
        }
        number++;
        for (; c >= 0 && c != '\n' && c != '\r'; c = reader.read()) {
            if (line.append((char) c).length() > LONGEST_LINE) {
                throw new IllegalArgumentException(
                        "line " + number + " is longer than " + LONGEST_LINE + " characters; give one ID a line");
            }
        }
        afterCarriageReturn = c == '\r';
        return true;
    }
}
