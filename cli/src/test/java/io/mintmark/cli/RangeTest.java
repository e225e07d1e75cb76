package io.mintmark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RangeTest {
    private static final String DAY = "id >= 2138787284382646272 AND id < 2139149672248246272\n";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2027-01-01",
                " 2027/1/1 ",
                "2027-01-01 00:00",
                "2027-01-01t0:00:00z",
                "2027-01-01T00:00:00.000Z",
                "2027-01-01T00",
                "2027-01-01 08:00+08:00",
                "2027-01-01T05:30:00 +0530",
                "2026-12-31 19:00:00-05",
                "2027-01-01 00:00 utc",
                "2027-01-01 01:00 GMT+1",
                "2026-12-31T23:59:59,9991",
                "2027-01-01 5:30+5:30"
            })
    void oneMomentHasManySpellings(String from) {
        assertThat(Run.of("range", from, "2027-01-02")).isEqualTo(new Run(0, DAY, ""));
    }

    @Test
    void theEndOfALongTextIsNotIgnored() {
        Run run = Run.of("range", "2027-01-01 08:00" + " ".repeat(50) + "+08:00", "2027-01-02");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("not a date or time");
    }

    @Test
    void quotesMayBeLeftOutAndAZoneNamed() {
        assertThat(Run.of("range 2027-01-01 01:00 2027-01-02 00:00 Z --zone europe/paris".split(" "))
                        .out())
                .isEqualTo(DAY);
        assertThat(Run.of("range", "2027-01-01", "2027-01-02", "--json").out())
                .isEqualTo("{\"fromId\":\"2138787284382646272\",\"toId\":\"2139149672248246272\"}\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            03/04/2027       | UTC          | ambiguous
            3.4.27 10:00     | UTC          | ambiguous
            2027-02-30       | UTC          | FEBRUARY 30
            2027-01-01 25:00 | UTC          | HourOfDay
            yesterday        | UTC          | write it like
            2027-10-31 02:30 | Europe/Paris | ambiguous in Europe/Paris
            2027-03-28 02:30 | Europe/Paris | skipped in Europe/Paris
            2027-01-01       | Mars         | zone is not known
            2029-01-01       | UTC          | swap
            """)
    void whatIsUnclearIsRefusedWithItsCause(String from, String zone, String cause) {
        Run run = Run.of("range", from, "2028-01-01", "--zone", zone);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(cause);
    }
}
