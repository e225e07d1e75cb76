package io.mintmark.server.service;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Counts the callers that the server turned away before they reached the mint. */
public final class Rejections {
    /** The only values of the metric's label, so that nothing a caller sends can become one. */
    public enum Cause {
        UNAUTHORIZED,
        TOO_MANY_WAITING_IDS,
        TOO_MANY_CONNECTIONS,
        TOO_MUCH_MEMORY,
        TOO_SLOW,
        TOO_LARGE,
        MALFORMED,
        REPLIES_UNREAD
    }

    private final Map<Cause, Long> counts = new ConcurrentHashMap<>();

    public void count(Cause cause) {
        counts.merge(cause, 1L, Long::sum);
    }

    long total(Cause cause) {
        return counts.getOrDefault(cause, 0L);
    }
}
