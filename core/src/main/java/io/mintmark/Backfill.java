package io.mintmark;

import io.mintmark.internal.admin.Pasts;
import io.mintmark.internal.mint.PastMint;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/**
 * Gives IDs that are dated in the past, to rows that are older than the registry. It owns the whole past of one node id,
 * so no box and no other backfill can give the same ID. Threads may share it.
 *
 * <pre>{@code
 * try (Registry registry = Mintmark.builder().registry(url).openRegistry()) {
 *     Backfill backfill = registry.backfill();
 *     long id = backfill.nextId(order.createdAt());
 * }
 * }</pre>
 *
 * <p>Use one for the whole job: a data centre has only as many pasts as node ids. It keeps up to about 20 bytes for each
 * distinct millisecond that it was given.
 */
public final class Backfill {
    private final Pasts.Past past;
    private final PastMint mint;
    private final Runnable giveBack;
    private final Instant epoch;
    private final Instant before;
    private boolean discarded;

    Backfill(Pasts.Past past, long salt, Runnable giveBack) {
        this.past = past;
        this.mint = new PastMint(past.layout(), past.nodeId(), past.lastMillis(), salt);
        this.giveBack = giveBack;
        this.epoch = past.layout().epoch();
        this.before = Instant.ofEpochMilli(past.lastMillis() + 1);
    }

    /**
     * Returns a new ID that is dated at this time, rounded down to a millisecond. Times may come in any order, and equal
     * times get ascending IDs. If that millisecond is full, the ID is dated at the next one that is not. It does no I/O.
     *
     * @throws IllegalArgumentException if the time is before the layout's epoch, at or below the bound of {@link
     *     Registry#initAbove}, or not before {@link #before}; or if every millisecond from it up to that limit is full
     * @throws IllegalStateException after {@link #discard}
     */
    public synchronized long nextId(Instant time) {
        return take(allowedMillis(time));
    }

    /**
     * Returns an ID for each time, in the same order. In a job of millions, lists of a few hundred times are faster than
     * single calls. It throws what {@link #nextId} throws, and then gives no ID.
     */
    public synchronized long[] nextIds(List<Instant> times) {
        long[] millis = times.stream().mapToLong(this::allowedMillis).toArray();
        mint.prefetch(millis);
        long[] ids = new long[millis.length];
        Arrays.setAll(ids, i -> take(millis[i]));
        return ids;
    }

    /** The node id in all of its IDs. */
    public int nodeId() {
        return past.nodeId();
    }

    /** Every time must be before this one: the registry's birth, or the time that was stated for it. */
    public Instant before() {
        return before;
    }

    /** How many IDs are dated later than was asked, because their millisecond was full. */
    public synchronized long lateCount() {
        return mint.lateCount();
    }

    /** The most by which an ID is dated later than was asked. */
    public synchronized Duration maxLateness() {
        return Duration.ofMillis(mint.maxLateMillis());
    }

    /**
     * Gives the node id's past back, so that a job that failed does not use one up. Call it only if <b>none of the IDs is
     * kept anywhere</b>: a later backfill may give them again. The {@link Registry} must still be open.
     *
     * @throws RegistryException if the store fails; the past may then stay taken
     */
    public synchronized void discard() {
        discarded = true;
        giveBack.run();
    }

    private long allowedMillis(Instant time) {
        if (discarded) {
            throw new IllegalStateException("this backfill was discarded; begin another");
        }
        if (time.isBefore(epoch)) {
            throw new IllegalArgumentException(time + " is before " + epoch + ", where the layout begins; give the row "
                    + "that time, or use a registry whose --layout has an earlier epoch");
        }
        if (!time.isBefore(before)) {
            throw new IllegalArgumentException(time + " is not before " + before + ", from when boxes may have minted; "
                    + "check its time zone, or give the row an earlier time or an ordinary ID from a box");
        }
        long millis = time.toEpochMilli();
        if (millis < past.firstMillis()) {
            throw new IllegalArgumentException(time + " is not after " + Instant.ofEpochMilli(past.firstMillis() - 1)
                    + ", up to which other IDs may exist: it is the bound of init --above, or as far back as the "
                    + "registry remembers. If no such ID can meet the new ones, pass --ignore-above");
        }
        return millis;
    }

    private long take(long millis) {
        long id = mint.take(millis);
        if (id == PastMint.NONE) {
            throw new IllegalArgumentException("every millisecond from " + Instant.ofEpochMilli(millis) + " up to "
                    + before + " is full; give the remaining rows to another backfill");
        }
        return id;
    }
}
