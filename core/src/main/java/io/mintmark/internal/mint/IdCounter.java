package io.mintmark.internal.mint;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Counts a mint's IDs at no cost to most calls. A series is the IDs of one node id in one millisecond. They are
 * consecutive, so the last ID tells how far the present series has come, and only a change of series is written down.
 *
 * <p>A series' start is subtracted before the series begins, and the end of the one before is added afterwards. So a
 * reading may be low for a moment, but never high.
 */
final class IdCounter {
    private final long sequenceMask;
    private final AtomicLong offset;
    private final AtomicLong highest = new AtomicLong();

    /** The mint starts on a used-up sequence, which is no IDs. */
    IdCounter(long sequenceMask) {
        this.sequenceMask = sequenceMask;
        this.offset = new AtomicLong(-sequenceMask);
    }

    boolean sameSeries(long id, long other) {
        return (id | sequenceMask) == (other | sequenceMask);
    }

    void beforeChange(long first) {
        offset.addAndGet(-(first & sequenceMask));
    }

    void afterChange(long last, long first, boolean made) {
        offset.addAndGet(made ? (last & sequenceMask) + 1 : first & sequenceMask);
    }

    long read(LongSupplier lastId) {
        long before = lastId.getAsLong();
        long count = offset.get() + (before & sequenceMask);
        return sameSeries(before, lastId.getAsLong()) ? highest.accumulateAndGet(count, Math::max) : highest.get();
    }
}
