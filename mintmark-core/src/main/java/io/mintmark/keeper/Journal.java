package io.mintmark.keeper;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.Alarm;
import io.mintmark.clock.Clock;
import io.mintmark.lease.Leases;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;

/** Logs what happens to a box, and delivers its alarms on a thread of their own, so that a slow listener stalls nothing. */
public final class Journal implements Leases.Observer {
    private static final Logger LOG = System.getLogger("io.mintmark");
    private static final int MOST_WAITING_ALARMS = 1000;

    private final Clock clock;
    private final Consumer<Alarm> listener;
    private final Map<Alarm.Kind, Long> counts = new ConcurrentHashMap<>();

    // The thread exists only while there are alarms, so there is nothing to close.
    private final Executor courier = new ThreadPoolExecutor(
            0,
            1,
            1,
            SECONDS,
            new ArrayBlockingQueue<>(MOST_WAITING_ALARMS),
            Journal::daemon,
            new ThreadPoolExecutor.DiscardOldestPolicy());

    public Journal(Clock clock, Consumer<Alarm> listener) {
        this.clock = clock;
        this.listener = listener;
    }

    @Override
    public void log(String message) {
        LOG.log(Level.INFO, message);
    }

    public void warn(String message) {
        LOG.log(Level.WARNING, message);
    }

    @Override
    public void alarm(Alarm.Kind kind, String message) {
        Alarm alarm = new Alarm(kind, Instant.ofEpochMilli(clock.wallMillis()), message);
        counts.merge(kind, 1L, Long::sum);
        courier.execute(() -> {
            LOG.log(Level.ERROR, "alarm " + kind + ": " + message);
            listener.accept(alarm);
        });
    }

    public long alarmCount(Alarm.Kind kind) {
        return counts.getOrDefault(kind, 0L);
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "mintmark-alarms");
        thread.setDaemon(true);
        return thread;
    }
}
