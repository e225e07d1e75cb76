package io.mintmark.internal.box;

import io.mintmark.Alarm;
import io.mintmark.internal.clock.Clock;
import io.mintmark.internal.lease.Leases;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Logs what happens to a box, and delivers its alarms on a thread of their own, so that a slow listener stalls nothing.
 * A listener or a log handler that throws is itself an alarm, and stops nothing else.
 *
 * <p>The thread starts with the box and waits on a monitor: when an alarm comes, there may be no memory for more.
 */
public final class EventLog implements Leases.Observer {
    private static final Logger LOG = System.getLogger("io.mintmark");
    private static final int MAX_WAITING_ALARMS = 1000;
    private static final int MAX_TRIES = 100;
    private static final long RETRY_MILLIS = 250;

    private final Clock clock;
    private final List<Consumer<Alarm>> listeners = new ArrayList<>();
    private final AtomicBoolean logIsFailing = new AtomicBoolean();
    private final Map<Alarm.Kind, Long> counts = new EnumMap<>(Alarm.Kind.class);
    private final Queue<Alarm> waiting = new ArrayDeque<>(MAX_WAITING_ALARMS);
    private boolean closed;

    public EventLog(Clock clock, List<Consumer<Alarm>> listeners) {
        this.clock = clock;
        this.listeners.add(alarm -> LOG.log(Level.ERROR, "alarm " + alarm.kind() + ": " + alarm.message()));
        this.listeners.addAll(listeners);
    }

    void start() {
        Thread thread = new Thread(this::run, "mintmark-alarms");
        thread.setDaemon(true);
        thread.start();
    }

    /** The thread ends once it has delivered the alarms that wait. */
    synchronized void close() {
        closed = true;
        notifyAll();
    }

    @Override
    public void log(String message) {
        write(Level.INFO, message, null);
    }

    public void warn(String message) {
        write(Level.WARNING, message, null);
    }

    public void error(String message) {
        write(Level.ERROR, message, null);
    }

    @Override
    public void debug(String message, Throwable cause) {
        write(Level.DEBUG, message, cause);
    }

    @Override
    public synchronized void alarm(Alarm.Kind kind, String message) {
        Alarm alarm = new Alarm(kind, Instant.ofEpochMilli(clock.wallMillis()), message);
        counts.put(kind, alarmCount(kind) + 1);
        if (waiting.size() == MAX_WAITING_ALARMS) {
            waiting.remove();
        }
        waiting.add(alarm);
        notifyAll();
    }

    public synchronized long alarmCount(Alarm.Kind kind) {
        return counts.getOrDefault(kind, 0L);
    }

    private void write(Level level, String message, @Nullable Throwable cause) {
        try {
            if (LOG.isLoggable(level)) {
                LOG.log(level, message, cause);
                logIsFailing.set(false);
            }
        } catch (Throwable e) {
            if (!logIsFailing.getAndSet(true)) {
                alarm(Alarm.Kind.INTERNAL_ERROR, "a log handler threw " + e + ", so this line was lost: " + message);
            }
        }
    }

    private void run() {
        while (true) {
            try {
                Alarm alarm = next();
                if (alarm == null) {
                    return;
                }
                // By index, since an iterator needs memory.
                for (int i = 0; i < listeners.size(); i++) {
                    deliver(alarm, listeners.get(i));
                }
            } catch (Throwable e) {
                // A stray interrupt, or no memory for its exception. The alarms still wait.
            }
        }
    }

    private synchronized @Nullable Alarm next() throws InterruptedException {
        while (waiting.isEmpty() && !closed) {
            wait();
        }
        return waiting.poll();
    }

    /** Tries again while the heap is full, since that is when an alarm matters. */
    private void deliver(Alarm alarm, Consumer<Alarm> listener) {
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            try {
                Thread.sleep(tries == 0 ? 0 : RETRY_MILLIS);
                listener.accept(alarm);
                return;
            } catch (OutOfMemoryError | InterruptedException e) {
                // The next try follows.
            } catch (Throwable e) {
                reportFailedDelivery(alarm, e);
                return;
            }
        }
    }

    private void reportFailedDelivery(Alarm alarm, Throwable cause) {
        try {
            String message = "a listener or a log handler threw " + cause + " at the alarm " + alarm.kind();
            if (alarm.kind() != Alarm.Kind.INTERNAL_ERROR) {
                alarm(Alarm.Kind.INTERNAL_ERROR, message);
            }
            LOG.log(Level.WARNING, message, cause);
        } catch (Throwable e) {
            // There is nowhere left to say it, and the next listener still has to hear.
        }
    }
}
