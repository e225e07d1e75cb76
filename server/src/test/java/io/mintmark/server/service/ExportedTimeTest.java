package io.mintmark.server.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ExportedTimeTest {
    private static final List<String> SAMPLES = List.of(
            "2019-10-27",
            "2019-10-27 01:30:00",
            "2019-03-31T01:30:59.123456789Z",
            "2020-02-29 23:00:00.5+08",
            "2019-05-01 12:00:00.123456-03:30");
    private static final String SYMBOLS = "01234567890123456789-+:.TZ ";

    @Test
    void whateverTheFastWayReadsTheGeneralOneReadsTheSame() {
        long seed = new Random().nextLong();
        System.out.println("seed " + seed);
        Random random = new Random(seed);
        int read = 0;
        for (int i = 0; i < 50_000; i++) {
            ZoneId zone = ZoneId.of(random.nextBoolean() ? "Europe/Paris" : "+05:30");
            StringBuilder text = new StringBuilder(SAMPLES.get(i % SAMPLES.size()));
            for (int edits = random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(text.length());
                int symbol = random.nextInt(SYMBOLS.length());
                text.replace(at, at + random.nextInt(2), SYMBOLS.substring(symbol, symbol + random.nextInt(2)));
            }
            Instant fast = ExportedTime.parse(text.toString(), zone);
            if (fast != null) {
                read++;
                assertThat(fast).as("%s in %s", text, zone).isEqualTo(TimeParser.parseAnyForm(text.toString(), zone));
            }
        }
        assertThat(read).isGreaterThan(15_000);
    }
}
