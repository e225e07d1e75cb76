package io.mintmark.fleet;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.mintmark.IdSource;
import io.mintmark.Layout;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Calls {@code nextId()} on a fixed schedule, in turn through each data centre's client. A call's latency counts from
 * when it was due, so a stall counts against every call that it holds up.
 */
final class Load {
    private static final int THREADS = 200;

    final int rate;

    /** By call; 0 if the call failed. */
    final long[] ids;

    final int[] latencyMicros;

    /** By call: how much earlier its ID is dated than the latest that any caller held when the call began. */
    final int[] disorderMillis;

    final AtomicInteger failures = new AtomicInteger();
    final AtomicReference<String> firstFailure = new AtomicReference<>("");

    private final List<? extends IdSource> sources;
    private final long startNanos = System.nanoTime();
    private final AtomicInteger nextCall = new AtomicInteger();
    private final AtomicLong latestMillis = new AtomicLong();
    private final List<Thread> threads;
    private volatile int endCall;

    Load(List<? extends IdSource> sources, int rate, int mostSeconds) {
        this.sources = sources;
        this.rate = rate;
        endCall = rate * mostSeconds;
        ids = new long[endCall];
        latencyMicros = new int[endCall];
        disorderMillis = new int[endCall];
        threads = Stream.generate(() -> new Thread(this::callOnSchedule, "caller"))
                .limit(THREADS)
                .toList();
    }

    void start() {
        threads.forEach(Thread::start);
    }

    double seconds() {
        return (System.nanoTime() - startNanos) / 1e9;
    }

    /** Ends with the next whole second, and returns how many calls were made. */
    int finish() throws InterruptedException {
        endCall = Math.min(endCall, rate * ((int) seconds() + 2));
        for (Thread thread : threads) {
            thread.join();
        }
        return endCall;
    }

    void fail(String why) {
        firstFailure.updateAndGet(first -> first.isEmpty() ? why : first);
    }

    private void callOnSchedule() {
        for (int call; (call = nextCall.getAndIncrement()) < endCall; ) {
            long dueNanos = startNanos + call * 1_000_000_000L / rate;
            for (long earlyNanos; (earlyNanos = dueNanos - System.nanoTime()) > 0; ) {
                LockSupport.parkNanos(earlyNanos);
            }
            long latestBefore = latestMillis.get();
            try {
                ids[call] = sources.get(call % sources.size()).nextId();
                long millis = Layout.DEFAULT.decode(ids[call]).time().toEpochMilli();
                disorderMillis[call] = (int) Math.min(Integer.MAX_VALUE, Math.max(0, latestBefore - millis));
                latestMillis.accumulateAndGet(millis, Math::max);
            } catch (RuntimeException e) {
                failures.incrementAndGet();
                fail(e.toString());
            }
            latencyMicros[call] = (int) NANOSECONDS.toMicros(System.nanoTime() - dueNanos);
        }
    }
}
