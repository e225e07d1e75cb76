package io.mintmark.store;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/**
 * Bounds a store's calls on the monotonic clock. The time-outs of drivers will not do: some follow the wall clock, and
 * most leave out a step, such as the name look-up. The call runs on a thread of its own, and so also outside any
 * transaction of the caller's.
 */
public final class Deadline {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "mintmark-store");
        thread.setDaemon(true);
        return thread;
    });

    /** A blocking call to a store's server. */
    public interface Call<T> {
        T make() throws StoreException, InterruptedException;
    }

    private Deadline() {}

    /** Threads for a client library that would otherwise use the common pool, which an application can starve. */
    public static Executor threads() {
        return THREADS;
    }

    /** Makes the call, and interrupts it when the time is up. Its outcome is then unknown. */
    public static <T> T within(Duration limit, Call<T> call) throws StoreException {
        Future<T> outcome = THREADS.submit(call::make);
        try {
            return outcome.get(limit.toNanos(), NANOSECONDS);
        } catch (TimeoutException e) {
            throw StoreException.temporary("no answer in " + limit.toSeconds() + "s", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw StoreException.temporary("interrupted", e);
        } catch (ExecutionException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            if (cause instanceof LinkageError error) {
                throw error;
            }
            throw cause instanceof StoreException failure ? failure : StoreException.temporary(cause.toString(), cause);
        } finally {
            outcome.cancel(true);
        }
    }
}
