package io.mintmark.server.service;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and times as people type them. A mistake is an {@link IllegalArgumentException}. */
public final class TimeParser {
    private static final int MAX_TEXT_LENGTH = 64;
    private static final Pattern YEAR_FIRST =
            Pattern.compile("(?<year>\\d{4})[-/.](?<month>\\d\\d?)[-/.](?<day>\\d\\d?)"
                    + "(?:(?:T| +)(?<hour>\\d\\d?)(?::(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?)?)?"
                    + " *(?:(?<utc>Z|UTC|GMT)?(?<offset>[-+]\\d\\d?(?::?\\d\\d)?)?)");
    private static final Pattern YEAR_LAST = Pattern.compile("\\d\\d?[-/.]\\d\\d?[-/.]\\d{2,4}\\b.*");

    private static final Pattern NUMBER = Pattern.compile("\\d{5,}([.,]\\d+)?");

    private TimeParser() {}

    /** A text with no offset is in the named zone, or else in UTC. */
    public static Instant parse(String text, @Nullable String zone) {
        return parseIn(text, zone(zone));
    }

    /** A text with no offset is in the given zone. */
    public static Instant parseIn(String text, ZoneId fallback) {
        Instant exported = ExportedTime.parse(text, fallback);
        return exported != null ? exported : parseAnyForm(text, fallback);
    }

    static Instant parseAnyForm(String text, ZoneId fallback) {
        String whole = text.strip();
        // The dots keep a text that was cut from passing for a time.
        String typed = (whole.length() > MAX_TEXT_LENGTH ? whole.substring(0, MAX_TEXT_LENGTH) + "..." : whole)
                .replaceAll("\\p{Cc}", "?");
        Matcher parts = YEAR_FIRST.matcher(typed.toUpperCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + typed + "' is "
                    + (YEAR_LAST.matcher(typed).matches()
                            ? "ambiguous, since countries put the day and the month in different orders"
                            : NUMBER.matcher(typed).matches()
                                    ? "a number, which could count days, seconds or milliseconds"
                                    : "not a date or time")
                    + "; write it like 2027-04-03, 2027-04-03 14:30 or 2027-04-03T14:30:00+02:00");
        }
        try {
            String offset = parts.group("offset");
            ZoneId named = offset != null
                    ? ZoneOffset.of(offset.replaceFirst("^([-+])(\\d:)", "$10$2"))
                    : parts.group("utc") != null ? ZoneOffset.UTC : fallback;
            return time(parts, named, typed);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("'" + typed + "' is not a date or time: " + e.getMessage(), e);
        }
    }

    private static Instant time(Matcher parts, ZoneId zone, String typed) {
        LocalDate date = LocalDate.of(number(parts, "year"), number(parts, "month"), number(parts, "day"));
        if (parts.group("hour") == null) {
            return date.atStartOfDay(zone).toInstant();
        }
        int nanos = Integer.parseInt((requireNonNullElse(parts.group("fraction"), "") + "000000000").substring(0, 9));
        LocalDateTime local =
                date.atTime(number(parts, "hour"), number(parts, "minute"), number(parts, "second"), nanos);
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
        if (offsets.size() != 1) {
            throw new IllegalArgumentException("'" + typed + "' is " + (offsets.isEmpty() ? "skipped" : "ambiguous")
                    + " in " + zone + ", where the clocks change then; add an offset");
        }
        return local.toInstant(offsets.get(0));
    }

    /** The zone of this name, or UTC if there is no name. */
    public static ZoneId zone(@Nullable String name) {
        if (name == null || name.isBlank()) {
            return ZoneOffset.UTC;
        }
        try {
            return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(name.strip()::equalsIgnoreCase)
                    .findFirst()
                    .orElse(name.strip()));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("the zone is not known; write it like Europe/Paris or +08:00", e);
        }
    }

    private static int number(Matcher parts, String group) {
        return Integer.parseInt(requireNonNullElse(parts.group(group), "0"));
    }
}
