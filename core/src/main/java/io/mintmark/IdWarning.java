package io.mintmark;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A reason to doubt that an ID is whole, and of the layout that decoded it. */
public enum IdWarning {
    /** It is what JavaScript prints for a nearby ID. About one true ID in 250 looks like that too. */
    ROUNDED(
            "it looks rounded, as by JavaScript, so its last digits and its sequence may be wrong; pass IDs as strings"),
    /** It is dated in the first month of a layout that is over a year old, as a counter's values are. */
    TOO_SMALL(
            "it is too small to be likely in this layout; it may be a counter's value, cut short, or of another layout"),
    /** It is dated more than a minute from now. */
    TOO_LATE("it is dated in the future; it may be of another layout, or a clock is wrong");

    private static final long MAX_EXACT_DOUBLE = 1L << 53;
    private static final Duration MONTH = Duration.ofDays(30);
    private static final Duration YEAR = Duration.ofDays(365);

    private final String message;

    IdWarning(String message) {
        this.message = message;
    }

    /** A sentence for people. */
    public String message() {
        return message;
    }

    /** The warnings that apply at the given time. */
    public static List<IdWarning> of(DecodedId id, Layout layout, Instant now) {
        return Stream.of(values())
                .filter(warning -> warning.appliesTo(id, layout, now))
                .toList();
    }

    public boolean appliesTo(DecodedId id, Layout layout, Instant now) {
        return switch (this) {
            case ROUNDED ->
                id.id() > MAX_EXACT_DOUBLE
                        && id.id() % 10 == 0
                        && asJavaScriptPrints(id.id()).compareTo(BigDecimal.valueOf(id.id())) == 0;
            case TOO_SMALL ->
                id.time().isBefore(layout.epoch().plus(MONTH))
                        && now.isAfter(layout.epoch().plus(YEAR));
            case TOO_LATE -> id.time().getEpochSecond() - now.getEpochSecond() > 60;
        };
    }

    /** The fewest digits that read back as the same double. Java 17's own text is not always the shortest. */
    private static BigDecimal asJavaScriptPrints(long id) {
        double number = (double) id;
        BigDecimal exact = new BigDecimal(number);
        return IntStream.rangeClosed(15, 17)
                .mapToObj(digits -> exact.round(new MathContext(digits)))
                .filter(rounded -> rounded.doubleValue() == number)
                .findFirst()
                .orElse(exact);
    }
}
