package io.mintmark.testkit;

import io.mintmark.DecodedId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** From when to when each box has used each node id. */
public final class Spans {
    private record Use(Object box, int nodeId) {}

    private record Span(long firstMillis, long lastMillis) {}

    private final Map<Use, Span> spans = new ConcurrentHashMap<>();

    /** A box's IDs must come in their order. */
    public void add(Object box, DecodedId id) {
        long millis = id.time().toEpochMilli();
        spans.merge(
                new Use(box, id.node()),
                new Span(millis, millis),
                (before, now) -> new Span(before.firstMillis, millis));
    }

    /**
     * How many milliseconds of a node id lie between the first and the last ID of two boxes. Equal IDs would be a weaker
     * check, since the salt keeps most of them apart.
     */
    public long sharedMillis() {
        Map<Integer, List<Span>> seen = new HashMap<>();
        long shared = 0;
        for (Map.Entry<Use, Span> use : spans.entrySet()) {
            List<Span> others = seen.computeIfAbsent(use.getKey().nodeId, nodeId -> new ArrayList<>());
            Span span = use.getValue();
            for (Span other : others) {
                long from = Math.max(span.firstMillis, other.firstMillis);
                shared += Math.max(0, Math.min(span.lastMillis, other.lastMillis) - from + 1);
            }
            others.add(span);
        }
        return shared;
    }
}
