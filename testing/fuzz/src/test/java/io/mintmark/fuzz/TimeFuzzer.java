package io.mintmark.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.server.service.TimeParser;
import java.time.Instant;
import java.util.List;

/** A typed time gives an instant that reads back, or a short error on one line. No part of the text is ignored. */
public final class TimeFuzzer {
    static final List<String> EXAMPLES = List.of(
            "|2027-04-03",
            "europe/paris|2027/3/28 2:30",
            "+08:00|2027-04-03T14:30:00,123456789 GMT-5:30",
            "UTC|03.04.2027",
            "+08:00|27203.040",
            "|2027-04-03 14:30" + " ".repeat(50));

    private TimeFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String[] parts = Inputs.parts(input, 2);
        Instant time = parse(parts[1], parts[0]);
        if (time != null) {
            assertThat(parse(parts[1] + " junk", parts[0]))
                    .as("%s junk", parts[1])
                    .isNull();
            String written = time.toString();
            if (Character.isDigit(written.charAt(0))) { // An offset can lead out of the years of four digits.
                assertThat(parse(written, "Asia/Tokyo")).isEqualTo(time);
            }
        }
    }

    private static Instant parse(String text, String zone) {
        try {
            return TimeParser.parse(text, zone);
        } catch (IllegalArgumentException e) {
            assertThat(e.getMessage())
                    .containsAnyOf("not a date or time", "is a number", "ambiguous", "skipped", "zone is not known")
                    .hasSizeLessThan(400)
                    .hasLineCount(1);
            return null;
        }
    }
}
