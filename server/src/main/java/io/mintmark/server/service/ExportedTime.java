package io.mintmark.server.service;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A fast way to read the forms that databases export, such as {@code 2027-04-03 14:30:00.123456+02}, for files with
 * millions of them. {@link TimeParser} reads all the others, and explains every mistake.
 */
final class ExportedTime {
    private static final String SHAPE = "0000-00-00 00:00:00";
    private static final int DATE_LENGTH = 10;

    private ExportedTime() {}

    /** Returns null for any other form, and for a time that does not exist or is ambiguous. */
    static @Nullable Instant parse(String text, ZoneId zone) {
        boolean dateOnly = text.length() == DATE_LENGTH;
        if (!hasShape(text, 0, dateOnly ? "0000-00-00" : SHAPE)) {
            return null;
        }
        try {
            LocalDate date = LocalDate.of(100 * pair(text, 0) + pair(text, 2), pair(text, 5), pair(text, 8));
            return dateOnly ? date.atStartOfDay(zone).toInstant() : withTime(date, text, zone);
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static @Nullable Instant withTime(LocalDate date, String text, ZoneId zone) {
        int at = SHAPE.length();
        int nanos = 0;
        if (hasShape(text, at, ".0")) {
            at++;
            for (int unit = 100_000_000; unit > 0 && hasShape(text, at, "0"); unit /= 10) {
                nanos += unit * (text.charAt(at++) - '0');
            }
        }
        LocalDateTime local = date.atTime(pair(text, 11), pair(text, 14), pair(text, 17), nanos);
        int left = text.length() - at;
        if (left == 0) {
            List<ZoneOffset> offsets = zone instanceof ZoneOffset fixed
                    ? List.of(fixed)
                    : zone.getRules().getValidOffsets(local);
            return offsets.size() == 1 ? local.toInstant(offsets.get(0)) : null;
        }
        char sign = text.charAt(at);
        if (left == 1 && sign == 'Z') {
            return local.toInstant(ZoneOffset.UTC);
        }
        if ((sign == '+' || sign == '-')
                && (left == 3 || left == 6)
                && hasShape(text, at + 1, left == 3 ? "00" : "00:00")) {
            // ZoneOffset's factories look each offset up in a cache, which is slow here.
            int minutes = left == 3 ? 0 : pair(text, at + 4);
            int seconds = 3600 * pair(text, at + 1) + 60 * minutes;
            return minutes < 60 && seconds <= ZoneOffset.MAX.getTotalSeconds()
                    ? local.toInstant(ZoneOffset.UTC).plusSeconds(sign == '-' ? seconds : -seconds)
                    : null;
        }
        return null;
    }

    /** In a shape, 0 stands for any digit, and a space also for T. */
    private static boolean hasShape(String text, int from, String shape) {
        if (from + shape.length() > text.length()) {
            return false;
        }
        for (int i = 0; i < shape.length(); i++) {
            char wanted = shape.charAt(i);
            char found = text.charAt(from + i);
            if (wanted == '0' ? found < '0' || found > '9' : found != wanted && !(wanted == ' ' && found == 'T')) {
                return false;
            }
        }
        return true;
    }

    private static int pair(String text, int at) {
        return 10 * (text.charAt(at) - '0') + text.charAt(at + 1) - '0';
    }
}
