package io.mintmark.internal.net;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.internal.clock.Clock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdleTimerTest {
    private long nowMillis;
    private long nowNanos;

    @ParameterizedTest
    @CsvSource({"10, 10, false", "40, 40, true", "40, 0, true", "-3600, 40, true", "-3600, 1, false"})
    void eitherClockShowsALongIdleOnce(long wallSeconds, long monotonicSeconds, boolean tooLong) {
        IdleTimer timer = new IdleTimer(new Clock() {
            @Override
            public long wallMillis() {
                return nowMillis;
            }

            @Override
            public long monotonicNanos() {
                return nowNanos;
            }
        });
        nowMillis += SECONDS.toMillis(wallSeconds);
        nowNanos += SECONDS.toNanos(monotonicSeconds);
        assertThat(timer.useAfterLongIdle()).isEqualTo(tooLong);
        assertThat(timer.useAfterLongIdle()).isFalse();
    }
}
