package io.mintmark.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The client's threads. Only {@link #close} ends them: whatever is thrown, they note it and go on. Noting allocates
 * nothing, since the heap may be full. The log gets it as soon as it can.
 */
final class Background {
    private static final Logger LOG = System.getLogger("io.mintmark.client");
    private static final long RETRY_DELAY_NANOS = MILLISECONDS.toNanos(20);
    private static final long LOG_INTERVAL_NANOS = SECONDS.toNanos(1);
    private static final int LOG_HEADROOM_BYTES = 256 << 10;

    /** Work that is safe to cut short at any point, and to run again. */
    interface Step {
        /** Returns the nanoseconds to sleep before the next run. Unparking the thread ends the sleep. */
        long run() throws InterruptedException;
    }

    private final ThreadFactory factory;
    private final ExecutorService workers;

    // Callers' callbacks run here, so that a slow one holds up no request. Idle threads end by themselves.
    private final Executor callbacks;
    private final List<Thread> loops = new CopyOnWriteArrayList<>();
    private long nextLogNanos = System.nanoTime();
    private volatile @Nullable Throwable unlogged;
    private volatile boolean closed;

    @SuppressWarnings("UnusedVariable") // Writing it keeps the compiler from dropping the allocation.
    private volatile byte @Nullable [] headroom;

    Background(ThreadFactory factory) {
        this.factory = factory;
        workers = Executors.newCachedThreadPool(work -> newThread("mintmark-client", work));
        callbacks = new ForkJoinPool(
                Runtime.getRuntime().availableProcessors(),
                ForkJoinPool.defaultForkJoinWorkerThreadFactory,
                (thread, failure) -> survived(failure),
                false);
    }

    /** Returns a thread, not yet started, that runs the step until the client is closed. */
    Thread loop(String name, Step step) {
        Thread thread = newThread(name, () -> {
            while (!closed) {
                try {
                    LockSupport.parkNanos(step.run());
                    if (Thread.interrupted()) {
                        throw new InterruptedException(name + " was interrupted");
                    }
                } catch (Throwable e) {
                    pauseAfter(e);
                }
            }
        });
        loops.add(thread);
        return thread;
    }

    void start() {
        loops.forEach(Thread::start);
    }

    /** Throws if no thread can be had. */
    void execute(Runnable work) {
        workers.execute(work);
    }

    /** Runs {@code completion} until the future is done: on a thread for callbacks or, if none can be had, on this one. */
    void complete(CompletableFuture<?> future, Runnable completion) {
        Runnable untilDone = () -> {
            while (!future.isDone()) {
                try {
                    completion.run();
                } catch (Throwable e) {
                    pauseAfter(e);
                }
            }
        };
        try {
            callbacks.execute(untilDone);
        } catch (Throwable e) {
            survived(e);
            untilDone.run();
        }
    }

    void warn(String message) {
        log(() -> LOG.log(Level.WARNING, message));
    }

    void inform(String message) {
        log(() -> LOG.log(Level.INFO, message));
    }

    void survived(Throwable failure) {
        if (unlogged == null) {
            unlogged = failure;
        }
    }

    /** Logs the first failure since the last line, at most once a second. Only the timer calls this. */
    void logFailure() {
        Throwable failure = unlogged;
        if (failure != null && System.nanoTime() - nextLogNanos >= 0) {
            nextLogNanos = System.nanoTime() + LOG_INTERVAL_NANOS;
            log(() -> {
                LOG.log(Level.ERROR, "the client's background work failed, and goes on", failure);
                unlogged = null;
            });
        }
    }

    boolean isClosed() {
        return closed;
    }

    void close() {
        closed = true;
        loops.forEach(LockSupport::unpark);
        workers.shutdown();
    }

    /**
     * A class whose first use runs out of memory stays broken for good, and the logging classes are the application's
     * too. So a line is written only once an allocation has shown that the heap has room.
     */
    private void log(Runnable line) {
        try {
            headroom = new byte[LOG_HEADROOM_BYTES];
            headroom = null;
            line.run();
        } catch (Throwable e) {
            survived(e);
        }
    }

    private void pauseAfter(Throwable failure) {
        survived(failure);
        LockSupport.parkNanos(RETRY_DELAY_NANOS);
    }

    private Thread newThread(String name, Runnable work) {
        Thread thread = factory.newThread(work);
        thread.setName(name);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((ended, failure) -> survived(failure));
        return thread;
    }
}
