package io.mintmark.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.IdFormat;
import java.math.BigInteger;
import java.util.List;

/** An ID's text gives a number that reads back in both forms, or a short error on one line. */
public final class IdFuzzer {
    static final List<String> EXAMPLES =
            List.of("2138787284382666759", "9223372036854775808", "7zzzzzzzzzzzz", "0OIL123456789", "2.1E+18", "1.0");

    private IdFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, UTF_8);
        for (IdFormat format : IdFormat.values()) {
            long id;
            try {
                id = format.parse(text);
            } catch (IllegalArgumentException e) {
                assertThat(e.getMessage())
                        .contains("is not an ID")
                        .hasSizeLessThan(200)
                        .hasLineCount(1);
                continue;
            }
            assertThat(id).isNotNegative();
            if (format == IdFormat.DECIMAL) {
                assertThat(new BigInteger(text)).isEqualTo(id);
            }
            for (IdFormat other : IdFormat.values()) {
                assertThat(other.parse(other.format(id))).isEqualTo(id);
            }
        }
    }
}
