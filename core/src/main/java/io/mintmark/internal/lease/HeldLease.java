package io.mintmark.internal.lease;

import static io.mintmark.internal.mint.BrokenInvariant.check;
import static java.util.Objects.requireNonNull;

import io.mintmark.internal.mint.Grant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A box's hold on one node id, from the choice of that id.
 *
 * <p>The invariant: the node id's record bounds every millisecond in which a box may mint, or has minted, with it. A
 * grant grows only after the store has confirmed the new bound, a claim starts above the old bound, and the bound falls
 * only in a release. Clocks decide what is asked for, and can withhold a grant, but never widen one.
 *
 * <p>At most one write is in doubt. It is sent again, unchanged, until its fate is known, so whichever copy lands, the
 * record is either {@code stored} or {@code inDoubt} for as long as it is this box's.
 */
final class HeldLease {
    static final long NO_LIMIT = Long.MAX_VALUE;

    final int nodeId;
    private final LeaseConfig config;
    private final long floorMillis;

    /** Where the grant has to end, for a spare id that is held only while the registry settles. */
    long limitMillis;

    /** Null until the claim is confirmed, and a snapshot has been taken after it. */
    @Nullable
    Grant grant;

    @Nullable
    LeaseRecord stored;

    @Nullable
    LeaseRecord inDoubt;

    /** The store's clock when the record was last known to be this box's. */
    long intactAtMillis;

    long renewAtNanos;

    /** The store has confirmed {@code stored}, and the grant waits for a snapshot. */
    boolean written;

    /** Each round renews a lease once. With many lanes and a slow store, it would otherwise never end. */
    boolean renewedInRound;

    private Fence fence;
    private boolean storedIsOwn;
    private boolean overwrites;

    HeldLease(
            Context context, int nodeId, @Nullable LeaseRecord predecessor, RegistryState registry, boolean settling) {
        check(
                nodeId / context.config.layout().nodeIdsPerDatacenter() == context.config.datacenter(),
                "a box claims only node ids of its own data centre");
        this.nodeId = nodeId;
        this.config = context.config;
        this.stored = predecessor;
        this.floorMillis =
                Math.max(storedUntilMillis(), settling ? registry.spareFloorMillis() : registry.settledFloorMillis());
        this.limitMillis = settling ? registry.spareLimitMillis() : NO_LIMIT;
        this.fence = registry.fence();
        this.renewAtNanos = context.now().monotonicNanos();
    }

    boolean isTemporary() {
        return limitMillis != NO_LIMIT;
    }

    boolean isAtLimit() {
        return grant != null && grant.untilMillis() >= limitMillis;
    }

    /** A renewal may come early, so that a box's lanes come to share their rounds. */
    boolean isDue(Now now) {
        boolean aging = (grant != null && now.wallMillis() > grant.untilMillis())
                || now.nanosAfter(config.renewalMillis() / 2) - renewAtNanos >= 0;
        boolean wanted = grant == null
                || inDoubt != null
                || grant.untilMillis() != storedUntilMillis()
                || overwrites
                || (aging && !renewedInRound);
        return wanted && !written && (overwrites || !isAtLimit());
    }

    /** While the grant runs, nobody may take the node id. */
    boolean isRunning(ClockReading clock) {
        return grant != null && !clock.mayBePast(grant.untilMillis());
    }

    boolean canRenewWithoutSnapshot(ClockReading clock) {
        return isRunning(clock) && !overwrites;
    }

    boolean isUnder(@Nullable Fence current) {
        return fence.equals(current);
    }

    /**
     * Whether no other box can have been granted what this one asks for, even by writes that the store has forgotten.
     *
     * @param current the fence, or null if it is not current
     */
    boolean mayContinue(@Nullable Fence current, ClockReading clock) {
        if (isUnder(current) && !overwrites) {
            return true;
        }
        long restMillis = overwrites || config.isSpare(nodeId) ? 0 : NodeIdPicker.REST_MILLIS;
        return grant != null && !clock.mayBePast(grant.untilMillis() + restMillis);
    }

    /** Proposes a claim or a renewal. The bound never falls, even if the clock has. */
    void extend(Now now, long token) {
        check(inDoubt == null, "at most one write is in doubt");
        long untilMillis = Math.max(
                Math.max(storedUntilMillis(), grant == null ? 0 : grant.untilMillis()),
                Math.min(limitMillis, now.wallMillis() + config.leaseMillis()));
        inDoubt = new LeaseRecord(untilMillis, config.holder(), token);
        renewAtNanos = now.nanosAfter(config.renewalMillis());
        renewedInRound = true;
    }

    /** The write in doubt is in the store. One that was only read there may not be durable, and grants nothing. */
    void land(boolean confirmed) {
        stored = requireNonNull(inDoubt);
        inDoubt = null;
        storedIsOwn = true;
        written = confirmed;
    }

    /** Prepares to write over a record that is not this box's last, and is not above its grant. */
    void overwrite(@Nullable LeaseRecord found) {
        stored = found;
        inDoubt = null;
        storedIsOwn = false;
        overwrites = true;
    }

    /** Grants all that the confirmed record covers. */
    void confirm(@Nullable Fence current, ClockReading clock) {
        check(written && storedIsOwn && inDoubt == null, "a grant rests on a confirmed write of this box");
        check(grant == null || grant.untilMillis() <= storedUntilMillis(), "the record bounds the grant");
        grant = new Grant(nodeId, floorMillis, storedUntilMillis());
        fence = Objects.requireNonNullElse(current, fence);
        intactAtMillis = clock.storeMillis();
        written = false;
        overwrites = false;
    }

    boolean mayBeInStore() {
        return storedIsOwn || inDoubt != null;
    }

    /** The record that gives back the milliseconds that neither this box nor another has used. */
    LeaseRecord released(long lastUsedMillis, long token) {
        long othersMillis = storedIsOwn ? floorMillis : Math.max(floorMillis, storedUntilMillis());
        return new LeaseRecord(Math.max(lastUsedMillis, othersMillis), LeaseRecord.NOBODY, token);
    }

    long floorMillis() {
        return floorMillis;
    }

    private long storedUntilMillis() {
        return stored == null ? 0 : stored.mintUntilMillis();
    }
}
