package io.mintmark.simulation;

import io.mintmark.internal.clock.ManualClock;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** True time, chance and the queue of events. Nothing else in a simulation has any, so a seed decides everything. */
final class World {
    static final long START_MILLIS = ManualClock.T;

    private record Task(long atMillis, long order, Runnable work) implements Comparable<Task> {
        @Override
        public int compareTo(Task other) {
            return atMillis != other.atMillis
                    ? Long.compare(atMillis, other.atMillis)
                    : Long.compare(order, other.order);
        }
    }

    final SplittableRandom random;
    final Map<Sight, long[]> sights = new EnumMap<>(Sight.class);
    long nowMillis = START_MILLIS;
    boolean faulty = true;

    private final PriorityQueue<Task> tasks = new PriorityQueue<>();
    private final List<String> trace;
    private long order;

    /** The trace is null unless somebody will read it. */
    World(long seed, List<String> trace) {
        this.random = new SplittableRandom(seed);
        this.trace = trace;
        Stream.of(Sight.values()).forEach(sight -> sights.put(sight, new long[1]));
    }

    void after(long millis, Runnable work) {
        tasks.add(new Task(nowMillis + millis, order++, work));
    }

    /** Lets time pass. A task may call this too, which pauses that task alone. */
    void run(long millis) {
        long endMillis = nowMillis + millis;
        while (!tasks.isEmpty() && tasks.peek().atMillis <= endMillis) {
            Task task = tasks.poll();
            nowMillis = task.atMillis;
            task.work.run();
        }
        nowMillis = Math.max(nowMillis, endMillis);
    }

    /** Whether a fault of this likelihood strikes now. */
    boolean strikes(double likelihood) {
        return faulty && random.nextDouble() < likelihood;
    }

    /** From 0 up to the limit, with every order of magnitude about as likely as the next. */
    long span(long limitMillis) {
        return random.nextLong(1 + (limitMillis >> random.nextInt(Long.SIZE - Long.numberOfLeadingZeros(limitMillis))));
    }

    void saw(Sight sight) {
        sights.get(sight)[0]++;
    }

    long count(Sight sight) {
        return sights.get(sight)[0];
    }

    void note(Supplier<String> line) {
        if (trace != null) {
            // Times are shown as milliseconds from the start, also inside records.
            String text = Pattern.compile("\\b1[78]\\d{11}\\b")
                    .matcher(line.get())
                    .replaceAll(time -> "@" + (Long.parseLong(time.group()) - START_MILLIS));
            trace.add("%7d  %s".formatted(nowMillis - START_MILLIS, text.replaceAll("(token=....)\\w+", "$1")));
        }
    }

    void require(boolean holds, Supplier<String> violation) {
        if (!holds) {
            note(() -> "VIOLATION: " + violation.get());
            throw new AssertionError(violation.get());
        }
    }
}
