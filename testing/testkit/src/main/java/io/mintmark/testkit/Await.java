package io.mintmark.testkit;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for a condition. The limit only keeps a broken test from hanging; it asserts nothing about speed. */
public final class Await {
    private static final long LIMIT_NANOS = SECONDS.toNanos(90);

    private Await() {}

    public static void until(String what, BooleanSupplier condition) {
        long sinceNanos = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - sinceNanos > LIMIT_NANOS) {
                throw new AssertionError("gave up waiting until " + what);
            }
            sleep(Duration.ofMillis(20));
        }
    }

    public static void sleep(Duration duration) {
        try {
            Thread.sleep(duration.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted", e);
        }
    }
}
