package io.mintmark.server.service;

import io.mintmark.Alarm;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** The last few alarms, for whoever looks at the box. */
public final class RecentAlarms implements Consumer<Alarm> {
    private static final int KEPT = 20;

    private final Deque<Alarm> alarms = new ArrayDeque<>();

    @Override
    public synchronized void accept(Alarm alarm) {
        alarms.addFirst(alarm);
        if (alarms.size() > KEPT) {
            alarms.removeLast();
        }
    }

    synchronized List<Alarm> newestFirst() {
        return List.copyOf(alarms);
    }
}
