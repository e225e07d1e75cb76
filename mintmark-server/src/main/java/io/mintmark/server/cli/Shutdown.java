package io.mintmark.server.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** Turns SIGTERM and SIGINT into an orderly return from {@link #runUntilSignalled}, and then into exit status 0. */
final class Shutdown implements AutoCloseable {
    /** Work that a signal may cut short. */
    interface Interruptible {
        void run() throws InterruptedException;
    }

    private final Thread owner = Thread.currentThread();
    private final CompletableFuture<Boolean> cleanedUp = new CompletableFuture<>();
    private final Thread hook = new Thread(this::onSignal, "mintmark-shutdown");

    Shutdown() {
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Does the work, and then waits for a signal. */
    void runUntilSignalled(Interruptible work) {
        try {
            work.run();
            new CountDownLatch(1).await();
        } catch (InterruptedException signalled) {
            // The interrupt has done its job, and must not cut the clean-up short.
        }
    }

    @Override
    public void close() {
        cleanedUp.complete(true);
    }

    private void onSignal() {
        if (!cleanedUp.isDone()) {
            owner.interrupt();
            cleanedUp.join();
            Runtime.getRuntime().halt(0); // Otherwise the JVM reports the signal as a failure.
        }
    }
}
