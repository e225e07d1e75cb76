package io.mintmark.server.net;

import io.netty.util.concurrent.EventExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;

/** Throws when an event loop has died or hangs. It counts its own runs and not time, so a frozen process passes. */
public final class Watchdog implements Runnable {
    private final Iterable<EventExecutor> loops;
    private final int maxSilentRuns;
    private final List<Future<?>> unanswered = new ArrayList<>();
    private int silentRuns;

    public Watchdog(Iterable<EventExecutor> loops, int maxSilentRuns) {
        this.loops = loops;
        this.maxSilentRuns = maxSilentRuns;
    }

    @Override
    public void run() {
        unanswered.removeIf(Future::isDone);
        if (unanswered.isEmpty()) {
            silentRuns = 0;
            for (EventExecutor loop : loops) {
                unanswered.add(loop.submit(() -> {})); // A dead loop throws.
            }
        } else if (++silentRuns >= maxSilentRuns) {
            throw new IllegalStateException("a thread that serves callers hangs");
        }
    }
}
