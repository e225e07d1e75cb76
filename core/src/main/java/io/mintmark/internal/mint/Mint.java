package io.mintmark.internal.mint;

import static io.mintmark.internal.mint.BrokenInvariant.check;

import io.mintmark.Layout;
import io.mintmark.internal.clock.Clock;
import java.util.Collection;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Mints IDs that strictly increase, each inside a grant and dated by a true clock reading.
 *
 * <p>All that changes is one word: the last ID, with the sign bit set once the mint is closed. An ID is taken by a
 * compare-and-set from the last ID to a larger one, so no ID is taken twice and none after {@link #close}. The clock
 * reading that dates an ID is the one that is checked against the grants, so a thread may pause for any time before
 * its compare-and-set: a granted millisecond stays this box's until the mint is closed.
 *
 * <p>The word is read before the clock. The other way round, a thread could see an ID that is newer than its own clock
 * reading, and take that for a clock that stepped back.
 */
public final class Mint {
    /** What {@link #take} returns when it has no ID. */
    public static final long NONE = -1;

    private static final long CLOSED = Long.MIN_VALUE;

    private static final int MAX_TRIES = 3;
    private static final int BACK_OFF_SPINS = 128;

    private final Clock clock;
    private final long salt;
    private final long epochMillis;
    private final long endMillis;
    private final int sequenceBits;
    private final int timeShift;
    private final long sequenceMask;
    private final AtomicLong word;
    private final IdCounter idCounter;
    private volatile Grant[] grants = {};
    private long everGrantedUntilMillis;

    /** The salt should be random, so that two boxes that share a node id after all seldom mint the same ID. */
    public Mint(Layout layout, Clock clock, long salt) {
        this.clock = clock;
        this.salt = salt;
        this.epochMillis = layout.epoch().toEpochMilli();
        this.everGrantedUntilMillis = epochMillis;
        this.endMillis = layout.end().toEpochMilli();
        this.sequenceBits = layout.sequenceBits();
        this.timeShift = layout.nodeBits() + sequenceBits;
        this.sequenceMask = (1L << sequenceBits) - 1;
        // A used-up sequence, so that the first ID has to come from a grant, and is not 0.
        this.word = new AtomicLong(sequenceMask);
        this.idCounter = new IdCounter(sequenceMask);
    }

    /**
     * Takes consecutive IDs of one node id in the present millisecond: {@link #runLength} of them.
     *
     * @return the first, or {@link #NONE}
     */
    public long take(int wanted) {
        return take(wanted, true);
    }

    /** Without {@code spins}, the loser of a race tries again at once. */
    long take(int wanted, boolean spins) {
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            long last = word.get();
            long first = last < 0 ? NONE : successor(last, grants, clock.wallMillis());
            if (first == NONE || advance(last, first, wanted)) {
                return first;
            }
            if (spins) {
                backOff();
            }
        }
        return NONE;
    }

    /** How many IDs {@code take(wanted)} took when it returned {@code first}. */
    int runLength(long first, int wanted) {
        return (int) Math.min(wanted, sequenceMask - (first & sequenceMask) + 1);
    }

    /** Replaces the grants. Each must have been confirmed by the store. One thread at a time may call this. */
    public void grant(Collection<Grant> confirmed) {
        Grant[] next = confirmed.stream()
                .sorted(Comparator.comparingInt(Grant::nodeId))
                .toArray(Grant[]::new);
        check(lastMillis() <= everGrantedUntilMillis, "no ID is later than all grants");
        for (int i = 0; i < next.length; i++) {
            check(next[i].nodeId() >>> (timeShift - sequenceBits) == 0, "a node id fits the layout");
            check(i == 0 || next[i].nodeId() != next[i - 1].nodeId(), "a node id has one grant");
            everGrantedUntilMillis = Math.max(everGrantedUntilMillis, next[i].untilMillis());
        }
        grants = next;
    }

    /** Ends all minting and, in the same atomic step, returns the last millisecond in which an ID was taken. */
    public long close() {
        return millisOf(word.getAndUpdate(last -> last | CLOSED));
    }

    boolean isClosed() {
        return word.get() < 0;
    }

    long idCount() {
        return idCounter.read(word::get);
    }

    long lastMillis() {
        return millisOf(word.get());
    }

    /** The earliest granted millisecond from {@code millis} on, or {@code Long.MAX_VALUE}. A grant may yet grow to it. */
    long grantedFrom(long millis) {
        long earliest = Long.MAX_VALUE;
        for (Grant grant : grants) {
            if (grant.covers(millis)) {
                return millis;
            }
            if (grant.floorMillis() >= millis) {
                earliest = Math.min(earliest, grant.floorMillis() + 1);
            }
        }
        return earliest;
    }

    private boolean advance(long last, long first, int wanted) {
        long next = first + runLength(first, wanted) - 1;
        if (idCounter.sameSeries(last, first)) {
            return word.compareAndSet(last, next);
        }
        idCounter.beforeChange(first);
        boolean made = word.compareAndSet(last, next);
        idCounter.afterChange(last, first, made);
        return made;
    }

    /** One thread alone mints faster than two that compete, so the loser of a race keeps away for a few microseconds. */
    private static void backOff() {
        for (int i = 0; i < BACK_OFF_SPINS; i++) {
            Thread.onSpinWait();
        }
    }

    private long successor(long last, Grant[] grants, long nowMillis) {
        long lastMillis = millisOf(last);
        boolean usedUp = (last & sequenceMask) == sequenceMask;
        if (nowMillis == lastMillis && !usedUp) {
            return last + 1; // The last ID had this node id and this millisecond, so they are granted.
        }
        if (nowMillis < lastMillis || nowMillis > endMillis) {
            return NONE;
        }
        for (Grant grant : grants) {
            long lowest = ((nowMillis - epochMillis) << timeShift) | ((long) grant.nodeId() << sequenceBits);
            if (lowest > last && grant.covers(nowMillis)) {
                boolean busy = usedUp && nowMillis - lastMillis <= 1;
                return busy ? lowest : lowest + scatter(nowMillis, salt, sequenceMask);
            }
        }
        return NONE;
    }

    /** A start in the first quarter of the sequence. From 0, a quiet box's IDs would all fall on one shard. */
    static long scatter(long millis, long salt, long sequenceMask) {
        return (hash(millis + salt) >>> 32) & (sequenceMask >> 2);
    }

    static long hash(long value) {
        long hash = value * 0x9E3779B97F4A7C15L;
        return (hash ^ (hash >>> 32)) * 0x9E3779B97F4A7C15L;
    }

    private long millisOf(long last) {
        return epochMillis + ((last & ~CLOSED) >> timeShift);
    }
}
