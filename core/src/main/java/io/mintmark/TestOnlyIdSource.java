package io.mintmark;

import io.mintmark.internal.clock.SystemClock;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * IDs for tests. <b>Never use it in production:</b> it has no registry, so another process can hand out the same IDs.
 *
 * <p>It does no I/O, never waits and needs no closing. Its IDs have the given layout and increase. They are unique among
 * all instances with that layout in one JVM. Where a real source would wait, this one runs ahead of the clock.
 */
public final class TestOnlyIdSource implements IdSource {
    // Random, so that test JVMs that share a database seldom meet.
    private static final long NODE_BITS = ThreadLocalRandom.current().nextLong();
    private static final Map<Layout, AtomicLong> COUNTERS = new ConcurrentHashMap<>();

    private final Layout layout;

    /** The time and the sequence of the last ID, without the node id between them. */
    private final AtomicLong counter;

    /** Uses {@link Layout#DEFAULT}. */
    public TestOnlyIdSource() {
        this(Layout.DEFAULT);
    }

    /** Uses another layout, which must be one that can mint. */
    public TestOnlyIdSource(Layout layout) {
        layout.requireMintable();
        long nowMillis = SystemClock.INSTANCE.wallMillis();
        if (nowMillis < layout.epoch().toEpochMilli()
                || nowMillis > layout.end().toEpochMilli()) {
            throw new IllegalArgumentException("layout " + layout + " spans " + layout.epoch() + " to " + layout.end()
                    + ", which does not include the present; correct the clock or the layout");
        }
        this.layout = layout;
        this.counter = COUNTERS.computeIfAbsent(layout, unused -> new AtomicLong());
    }

    @Override
    public long nextId() {
        int sequenceBits = layout.sequenceBits();
        long millis = SystemClock.INSTANCE.wallMillis() - layout.epoch().toEpochMilli();
        long count = counter.updateAndGet(last -> Math.max(last + 1, millis << sequenceBits));
        long node = NODE_BITS & ((1L << layout.nodeBits()) - 1);
        long sequence = count & ((1L << sequenceBits) - 1);
        return ((count - sequence) << layout.nodeBits()) | (node << sequenceBits) | sequence;
    }

    @Override
    public void nextIds(long[] into) {
        Arrays.setAll(into, index -> nextId());
    }

    @Override
    public CompletableFuture<Long> nextIdAsync() {
        return CompletableFuture.completedFuture(nextId());
    }
}
