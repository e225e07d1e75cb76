package io.mintmark.server;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Repeats tasks, each on its own thread. Unlike an executor it hides no failure, so one that throws ends the server. */
final class Timers implements AutoCloseable {
    private final CountDownLatch closed = new CountDownLatch(1);

    void every(Duration period, String name, Runnable task) {
        Thread thread = new Thread(() -> repeat(period, task), "mintmark-" + name);
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() {
        closed.countDown();
    }

    private void repeat(Duration period, Runnable task) {
        try {
            while (!closed.await(period.toNanos(), TimeUnit.NANOSECONDS)) {
                task.run();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts a timer", e);
        }
    }
}
