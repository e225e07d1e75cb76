package io.mintmark.mint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class OdometerTest {
    private static final long SERIES = 1 << 12;

    private final Odometer odometer = new Odometer(SERIES - 1);

    @Test
    void aReadingInTheMiddleOfAChangeIsNeitherTooHighNorLowerThanTheLast() {
        change(SERIES - 1, SERIES + 10);
        assertThat(odometer.read(() -> SERIES + 14)).isEqualTo(5);

        odometer.beforeChange(2 * SERIES + 900);
        assertThat(odometer.read(() -> SERIES + 14)).isEqualTo(5);
        assertThat(odometer.read(() -> 2 * SERIES + 900)).isEqualTo(5);
        odometer.afterChange(SERIES + 14, 2 * SERIES + 900, true);
        assertThat(odometer.read(() -> 2 * SERIES + 900)).isEqualTo(6);
    }

    @Test
    void aReadingThatAChangeOvertakesRepeatsTheLast() {
        change(SERIES - 1, SERIES);
        assertThat(odometer.read(() -> SERIES + 99)).isEqualTo(100);
        change(2 * SERIES - 1, 2 * SERIES);
        assertThat(odometer.read(LongStream.of(2 * SERIES - 1, 2 * SERIES).iterator()::nextLong))
                .isEqualTo(100);
    }

    private void change(long last, long first) {
        odometer.beforeChange(first);
        odometer.afterChange(last, first, true);
    }
}
