package io.mintmark;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;

/** An application whose heap is full for 3 s, while a renewal is due. It ends only if its box recovers. */
final class FullHeap {
    private static volatile Object[] ballast;

    private FullHeap() {}

    public static void main(String[] arguments) throws InterruptedException {
        CountDownLatch alarmed = new CountDownLatch(1);
        try (Mintmark box = Mintmark.builder()
                .registry("file:" + arguments[0])
                .lease(Duration.ofSeconds(6))
                .onAlarm(alarm -> {
                    if (alarm.kind() == Alarm.Kind.INTERNAL_ERROR) {
                        alarmed.countDown();
                    }
                })
                .open()) {
            long before = box.nextId();
            Instant firstEnd = box.status().mintUntil();
            Thread.sleep(1);
            fillFor(3_000_000_000L);
            alarmed.await();
            while (!box.status().mintUntil().isAfter(firstEnd.plusSeconds(3))) {
                Thread.sleep(50);
            }
            System.out.println("renewed, and the next ID is larger: " + (box.nextId() > before));
        }
    }

    /** It keeps taking whatever the collector frees. */
    private static void fillFor(long nanos) {
        long startNanos = System.nanoTime();
        int size = 1 << 16;
        while (size > 1 || System.nanoTime() - startNanos < nanos) {
            try {
                Object[] next = new Object[size];
                next[0] = ballast;
                ballast = next;
            } catch (OutOfMemoryError e) {
                startNanos = size > 1 ? System.nanoTime() : startNanos;
                size = Math.max(1, size / 4);
            }
        }
        ballast = null;
    }
}
