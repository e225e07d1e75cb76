package io.mintmark.internal.mint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class IdCounterTest {
    private static final long SERIES = 1 << 12;

    private final IdCounter idCounter = new IdCounter(SERIES - 1);

    @Test
    void aReadingInTheMiddleOfAChangeIsNeitherTooHighNorLowerThanTheLast() {
        change(SERIES - 1, SERIES + 10);
        assertThat(idCounter.read(() -> SERIES + 14)).isEqualTo(5);

        idCounter.beforeChange(2 * SERIES + 900);
        assertThat(idCounter.read(() -> SERIES + 14)).isEqualTo(5);
        assertThat(idCounter.read(() -> 2 * SERIES + 900)).isEqualTo(5);
        idCounter.afterChange(SERIES + 14, 2 * SERIES + 900, true);
        assertThat(idCounter.read(() -> 2 * SERIES + 900)).isEqualTo(6);
    }

    @Test
    void aReadingThatAChangeOvertakesRepeatsTheLast() {
        change(SERIES - 1, SERIES);
        assertThat(idCounter.read(() -> SERIES + 99)).isEqualTo(100);
        change(2 * SERIES - 1, 2 * SERIES);
        assertThat(idCounter.read(LongStream.of(2 * SERIES - 1, 2 * SERIES).iterator()::nextLong))
                .isEqualTo(100);
    }

    private void change(long last, long first) {
        idCounter.beforeChange(first);
        idCounter.afterChange(last, first, true);
    }
}
