package io.mintmark.server;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * How a server's process ends. SIGTERM and SIGINT become an orderly return from {@link #runUntilSignalled}, and then
 * exit status 0. A thread that dies, or a clean-up that hangs, ends the process with 1, so that it is restarted.
 */
final class Lifecycle implements AutoCloseable {
    private static final Logger LOG = System.getLogger("io.mintmark");
    private static final Duration CLEAN_UP_TIMEOUT = Duration.ofSeconds(20);

    /** Work that a signal may cut short. */
    interface Interruptible {
        void run() throws InterruptedException;
    }

    private final Thread owner = Thread.currentThread();
    private final Thread.UncaughtExceptionHandler previousHandler = Thread.getDefaultUncaughtExceptionHandler();
    private final CompletableFuture<Boolean> cleanedUp = new CompletableFuture<>();
    private final Duration timeout;

    Lifecycle(Duration drain) {
        timeout = drain.plus(CLEAN_UP_TIMEOUT);
        Runtime.getRuntime().addShutdownHook(new Thread(this::onSignal, "mintmark-shutdown"));
        Thread.setDefaultUncaughtExceptionHandler(Lifecycle::crash);
    }

    /** Runs the action at each SIGHUP. By reflection, as the compiler warns of any direct use of the JDK's signals. */
    void onHangUp(Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            var run = MethodHandles.lookup().bind(action, "run", MethodType.methodType(void.class));
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance("HUP"),
                            MethodHandleProxies.asInterfaceInstance(
                                    handler, MethodHandles.dropArguments(run, 0, signal)));
        } catch (ReflectiveOperationException e) {
            LOG.log(Level.WARNING, "this JVM cannot catch SIGHUP; changed files are still reloaded by themselves", e);
        }
    }

    /** Does the work until a signal interrupts it. */
    void runUntilSignalled(Interruptible work) {
        try {
            work.run();
        } catch (InterruptedException signalled) {
            // The interrupt has done its job, and must not cut the clean-up short.
        }
    }

    @Override
    public void close() {
        Thread.setDefaultUncaughtExceptionHandler(previousHandler);
        cleanedUp.complete(true);
    }

    private void onSignal() {
        if (!cleanedUp.isDone()) {
            owner.interrupt();
            if (!cleanedUp
                    .completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS)
                    .join()) {
                throw new IllegalStateException("the box did not stop within " + timeout.toSeconds() + "s");
            }
            Runtime.getRuntime().halt(0); // Otherwise the JVM reports the signal as a failure.
        }
    }

    /** It releases nothing, since any part may be broken. The lease runs out by itself. */
    private static void crash(Thread thread, Throwable failure) {
        try {
            LOG.log(Level.ERROR, "exiting, because " + thread.getName() + " failed", failure);
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}
