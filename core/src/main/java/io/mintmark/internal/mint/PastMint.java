package io.mintmark.internal.mint;

import io.mintmark.Layout;
import java.util.HashMap;
import java.util.Map;

/**
 * Mints one node id's IDs for milliseconds that come in any order, for one thread.
 *
 * <p>The invariant: a hash table holds the last ID of every millisecond that was used, and a new ID of that millisecond
 * is the next above it. An ID holds its own millisecond, so a slot is one long. The table is in many parts that grow one
 * at a time, so that growing needs next to no extra memory.
 */
public final class PastMint {
    /** What {@link #take} returns when it has no ID. */
    public static final long NONE = -1;

    private static final int PART_BITS = 10;
    private static final int FIRST_PART_LENGTH = 8;

    private final long epochMillis;
    private final long lastMillis;
    private final int timeShift;
    private final long nodeField;
    private final long sequenceMask;
    private final long salt;

    // A slot holds the complement of an ID, so that 0 is an empty one.
    private final long[][] parts = new long[1 << PART_BITS][FIRST_PART_LENGTH];
    private final int[] usedSlots = new int[1 << PART_BITS];

    // Every millisecond from a key up to just before its value is full. Without it, a crowded date takes quadratic
    // time.
    private final Map<Long, Long> shortcuts = new HashMap<>();

    @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping the reads.
    private long prefetched;

    private long lateCount;
    private long maxLateMillis;

    /** No ID is dated after {@code lastMillis}. */
    public PastMint(Layout layout, int nodeId, long lastMillis, long salt) {
        this.epochMillis = layout.epoch().toEpochMilli();
        this.lastMillis = lastMillis;
        this.timeShift = layout.nodeBits() + layout.sequenceBits();
        this.nodeField = (long) nodeId << layout.sequenceBits();
        this.sequenceMask = (1L << layout.sequenceBits()) - 1;
        this.salt = salt;
    }

    /** Takes an ID of the first millisecond from this one on that is not full, or returns {@link #NONE}. */
    public long take(long millis) {
        for (long tried = millis; tried <= lastMillis; tried = shortcuts.getOrDefault(tried, tried + 1)) {
            long id = takeIn(tried, tried == millis ? Mint.scatter(millis, salt, sequenceMask) : 0);
            if (id != NONE) {
                if (tried != millis) {
                    noteLate(millis, tried);
                }
                return id;
            }
        }
        return NONE;
    }

    /**
     * Reads the slots of these milliseconds into the processor's cache. A large table is slow to read, and the processor
     * overlaps these reads, which it cannot do for those of {@link #take}.
     */
    public void prefetch(long[] millis) {
        long sum = 0;
        for (long each : millis) {
            long[] slots = parts[partOf(each - epochMillis)];
            sum += slots[firstIndexOf(each - epochMillis, slots)];
        }
        prefetched = sum;
    }

    public long lateCount() {
        return lateCount;
    }

    public long maxLateMillis() {
        return maxLateMillis;
    }

    private void noteLate(long askedMillis, long givenMillis) {
        lateCount++;
        maxLateMillis = Math.max(maxLateMillis, givenMillis - askedMillis);
        for (long full = askedMillis; full < givenMillis; ) {
            Long next = shortcuts.put(full, givenMillis);
            full = next == null ? full + 1 : next;
        }
    }

    private long takeIn(long millis, long firstSequence) {
        long tick = millis - epochMillis;
        int part = partOf(tick);
        long[] slots = parts[part];
        int index = indexOf(tick, slots);
        long last = ~slots[index];
        if (last >= 0 && (last & sequenceMask) == sequenceMask) {
            return NONE;
        }
        long id = last >= 0 ? last + 1 : (tick << timeShift) | nodeField | firstSequence;
        slots[index] = ~id;
        if (last < 0 && ++usedSlots[part] > slots.length / 4 * 3) {
            parts[part] = doubled(slots);
        }
        return id;
    }

    private long[] doubled(long[] slots) {
        long[] larger = new long[2 * slots.length];
        for (long slot : slots) {
            if (slot != 0) {
                larger[indexOf(~slot >> timeShift, larger)] = slot;
            }
        }
        return larger;
    }

    /** The tick's slot, or the empty one where it belongs. */
    private int indexOf(long tick, long[] slots) {
        int mask = slots.length - 1;
        int index = firstIndexOf(tick, slots);
        while (slots[index] != 0 && (~slots[index] >> timeShift) != tick) {
            index = (index + 1) & mask;
        }
        return index;
    }

    private int partOf(long tick) {
        return (int) (Mint.hash(tick + salt) >>> (Long.SIZE - PART_BITS));
    }

    private int firstIndexOf(long tick, long[] slots) {
        return (int) (Mint.hash(tick + salt) >>> (Integer.SIZE - PART_BITS)) & (slots.length - 1);
    }
}
