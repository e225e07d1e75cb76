package io.mintmark.internal.lease;

import io.mintmark.Era;
import io.mintmark.RegistryException;
import io.mintmark.Settling;
import io.mintmark.internal.result.Results;
import java.time.Instant;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A registry's header and fence, and the limits that the two together put on a new grant. */
public record RegistryState(Header header, Fence fence) {
    /** A registry without a fence reads as settled, with all of the header's {@code notBefore} as its floor. */
    public static RegistryState of(Header header, @Nullable Fence fence) {
        return new RegistryState(
                header,
                fence != null
                        ? fence
                        : new Fence(
                                "", Fence.Cause.UNCHECKED, 0, 0, header.notBeforeMillis(), 0, 0, Fence.Move.NONE, 0));
    }

    /** Other IDs may exist up to this millisecond, as after {@code init --above}, so no new grant covers it. */
    public long floorMillis() {
        // Up to the fence's end, notBefore is a settling time for boxes that know no fence, or the birth. Beyond both,
        // it is a floor.
        return header.notBeforeMillis() > Math.max(fence.untilMillis(), fence.birthMillis())
                ? Math.max(fence.floorMillis(), header.notBeforeMillis())
                : fence.floorMillis();
    }

    /** No new grant covers this millisecond or an earlier one. */
    public long grantFloorMillis() {
        return Math.max(floorMillis(), fence.birthMillis());
    }

    /** The floor for every claim but that of a spare id while the registry settles. */
    public long settledFloorMillis() {
        return Math.max(grantFloorMillis(), fence.untilMillis());
    }

    /** A little before the fence, so that a box whose clock is behind the store's mints at once. */
    long spareFloorMillis() {
        return Math.max(grantFloorMillis(), fence.fromMillis() - ClockGate.toleranceMillis(coveredLeaseMillis()));
    }

    /** A spare id's grant ends by then, so no forgotten one reaches into the next fence. */
    long spareLimitMillis() {
        return fence.untilMillis() + coveredLeaseMillis();
    }

    boolean isSettlingAt(long millis) {
        return millis <= fence.untilMillis();
    }

    public @Nullable Settling settlingAt(long millis) {
        return isSettlingAt(millis) ? settling() : null;
    }

    Settling settling() {
        return new Settling(new Results.Settling(Instant.ofEpochMilli(fence.untilMillis()), fence.cause().reason));
    }

    public Era era(long checkedMillis) {
        return new Era(
                HexFormat.of().toHexDigits(fence.token()),
                Instant.ofEpochMilli(Math.max(fence.fromMillis(), fence.createdMillis())),
                Instant.ofEpochMilli(checkedMillis),
                fence.move().role() == Fence.Role.NONE
                        ? null
                        : HexFormat.of().toHexDigits(fence.move().id()));
    }

    public void requireOpen() {
        if (fence.move().role() == Fence.Role.CLOSED) {
            throw new RegistryException(
                    "registry " + header.registryId() + " has moved to another store; use the URL of that store");
        }
    }

    /** When the header was written, or null if it is older than any fence. */
    public @Nullable Instant created() {
        return fence.createdMillis() == 0 ? null : Instant.ofEpochMilli(fence.createdMillis());
    }

    /** Tells apart the headers that a store has had. A box that knows no fence dates its header by {@code notBefore}. */
    long headerDateMillis() {
        return fence.createdMillis() == 0 ? header.notBeforeMillis() : fence.createdMillis();
    }

    private long coveredLeaseMillis() {
        return Math.min(header.longestLeaseMillis(), Fence.COVERED_LEASE_MILLIS);
    }
}
