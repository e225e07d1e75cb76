package io.mintmark.testkit;

import static java.util.Objects.requireNonNull;

import io.mintmark.Alarm;
import io.mintmark.IdUnavailableException;
import io.mintmark.Mintmark;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;

/** Boxes in this JVM that mint all the time, and a record of the milliseconds in which each used each node id. */
public final class Fleet implements AutoCloseable {
    private final List<Mintmark> boxes = new CopyOnWriteArrayList<>();
    private final Spans spans = new Spans();
    private final Set<String> refusals = ConcurrentHashMap.newKeySet();
    private final Thread caller = new Thread(this::call, "fleet-caller");
    private volatile boolean closed;

    public Fleet() {
        caller.start();
    }

    /** Opens the boxes all at once. Each is called from the moment that it is open. */
    public List<Mintmark> open(int count, Supplier<Mintmark.Builder> builder)
            throws InterruptedException, ExecutionException {
        return Together.run(count, index -> {
            Mintmark box = builder.get().open();
            mint(box);
            boxes.add(box);
            return box;
        });
    }

    /** Waits until each of the boxes is granted more than any of them is now. */
    public static void awaitRenewals(List<Mintmark> some) {
        Instant latest = some.stream()
                .map(Fleet::mintUntil)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        Await.until(
                "all have renewed",
                () -> some.stream().allMatch(box -> mintUntil(box).isAfter(latest)));
    }

    public static long alarms(Mintmark box, Alarm.Kind kind) {
        return requireNonNull(box.totals().alarms().get(kind));
    }

    public long sharedMillis() {
        return spans.sharedMillis();
    }

    public Set<String> refusals() {
        return Set.copyOf(refusals);
    }

    @Override
    public void close() {
        closed = true;
        Await.until("the caller has stopped", () -> !caller.isAlive());
        boxes.parallelStream().forEach(Mintmark::close);
    }

    private static Instant mintUntil(Mintmark box) {
        Instant until = box.status().mintUntil();
        return until == null ? Instant.MIN : until;
    }

    private void call() {
        while (!closed) {
            boxes.forEach(this::mint);
            Await.sleep(Duration.ofMillis(5));
        }
    }

    private void mint(Mintmark box) {
        try {
            spans.add(box, box.layout().decode(box.nextId()));
        } catch (IdUnavailableException e) {
            refusals.add(box.status().holder() + ": " + e.getMessage());
        }
    }
}
