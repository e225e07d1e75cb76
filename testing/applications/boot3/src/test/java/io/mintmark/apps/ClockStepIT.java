package io.mintmark.apps;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.Alarm;
import io.mintmark.IdSource;
import io.mintmark.spring.MintmarkAutoConfiguration;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.SteppedClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.EventListener;

class ClockStepIT {
    @Test
    void aSmallStepBackIsWaitedOutWithTheAlarmAndALargeOneIsRefused(@TempDir Path folder) {
        try (Child application = Child.java(
                folder,
                new SteppedClock(folder).environment(),
                Stepper.class.getName(),
                List.of("--mintmark.registry=file:" + folder.resolve("registry")))) {
            assertThat(application.exitStatus()).as(application.output()).isZero();
        }
    }

    /** Steps its own JVM's clock, because a step shows only if the last ID is younger than the step is long. */
    @ImportAutoConfiguration(MintmarkAutoConfiguration.class)
    static class Stepper {
        private static final Semaphore ALARMS = new Semaphore(0);
        private static long offsetMillis;

        @EventListener
        void hear(Alarm alarm) {
            if (alarm.kind() == Alarm.Kind.CLOCK_MOVED_BACK) {
                ALARMS.release();
            }
        }

        public static void main(String[] arguments) throws Exception {
            try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Stepper.class)
                    .web(WebApplicationType.NONE)
                    .run(arguments)) {
                IdSource ids = context.getBean(IdSource.class);
                LongSupplier async = () -> ids.nextIdAsync().join();
                for (LongSupplier form : List.<LongSupplier>of(ids::nextId, () -> ids.nextIds(3)[0], async)) {
                    waitsOut(16, form);
                    waitsOut(300, form);
                }

                stepBack(60_000);
                for (LongSupplier form : List.<LongSupplier>of(ids::nextId, async)) {
                    long sinceNanos = System.nanoTime();
                    assertThatThrownBy(form::getAsLong).hasMessageContaining("clock_moved_back");
                    assertThat(Duration.ofNanos(System.nanoTime() - sinceNanos))
                            .isGreaterThanOrEqualTo(Duration.ofSeconds(2));
                }
                Thread.currentThread().interrupt();
                assertThatThrownBy(ids::nextId).hasMessageContaining("clock_moved_back");
                assertThat(Thread.interrupted()).isTrue();
            }
        }

        /** On a busy machine the step may have passed before the next call, so this repeats until the alarm fires. */
        private static void waitsOut(long stepMillis, LongSupplier form) throws IOException, InterruptedException {
            ALARMS.drainPermits();
            do {
                long before = form.getAsLong();
                stepBack(stepMillis);
                assertThat(form.getAsLong()).isGreaterThan(before);
            } while (!ALARMS.tryAcquire(1, TimeUnit.SECONDS));
        }

        private static void stepBack(long millis) throws IOException {
            offsetMillis += millis;
            Path file = Path.of(System.getenv("FAKETIME_TIMESTAMP_FILE"));
            Files.move(Files.writeString(Path.of(file + ".next"), "-" + offsetMillis / 1000.0), file, ATOMIC_MOVE);
        }
    }
}
