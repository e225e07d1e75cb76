package io.mintmark.simulation;

import io.mintmark.internal.lease.Fence;
import io.mintmark.internal.lease.LeaseRecord;
import io.mintmark.internal.mint.Grant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Recognises the cases that the manual lists as outside the second defence. It goes by what the store saw, and shares no
 * code with the rules under test.
 */
final class Exceptions {
    static final long REST_MILLIS = 120_000;
    private static final long QUIET_MILLIS = 180_000;
    private static final long USUAL_FENCE_MILLIS = 42_000;

    private record Hold(String holder, int nodeId) {}

    private record LastWrite(long leaseMillis, long untilMillis, int losses) {}

    private final World world;
    private final boolean hasEra;
    private final Map<Hold, Sight> excused = new HashMap<>();
    private final Map<Hold, LastWrite> lastWrites = new HashMap<>();
    private final Set<Long> fencesSinceLoss = new HashSet<>();
    private int losses;
    private long shortestFenceMillis = Long.MAX_VALUE;
    private long quietFromMillis;
    private boolean awaitsFence;

    Exceptions(World world, boolean hasEra) {
        this.world = world;
        this.hasEra = hasEra;
    }

    /** One loss at a time: none within three minutes of a fence. */
    boolean allowsLoss() {
        return !awaitsFence && world.nowMillis > quietFromMillis;
    }

    void onLoss() {
        losses++;
        fencesSinceLoss.clear();
        shortestFenceMillis = Long.MAX_VALUE;
        awaitsFence = hasEra;
        quietFromMillis = world.nowMillis + QUIET_MILLIS;
    }

    void onFence(String text) {
        Fence fence = SimulatedStore.fenceOf(text);
        awaitsFence = fence.fromMillis() < 0;
        if (awaitsFence) {
            fencesSinceLoss.add(fence.token());
        } else {
            shortestFenceMillis = Math.min(shortestFenceMillis, fence.untilMillis() - fence.fromMillis());
            quietFromMillis = Math.max(quietFromMillis, fence.untilMillis() + QUIET_MILLIS - USUAL_FENCE_MILLIS);
        }
    }

    void onWrite(SimulatedBox box, int nodeId, LeaseRecord replaced, LeaseRecord written) {
        // A late copy of an old write does not put back what was lost.
        lastWrites.merge(
                new Hold(box.config.holder(), nodeId),
                new LastWrite(box.config.leaseMillis(), written.mintUntilMillis(), losses),
                (last, next) -> written.isReleased() || next.untilMillis >= last.untilMillis ? next : last);
        boolean renews = replaced != null && replaced.holder().equals(box.config.holder());
        if (!renews && (box.config.pinnedNodeId() != null || box.foundPoolFull)) {
            onTakeOver(nodeId, replaced);
        }
        lastWrites.forEach((hold, write) -> {
            if (hold.nodeId == nodeId && write.losses < losses && write.leaseMillis * 4 / 3 > shortestFenceMillis) {
                excused.put(hold, Sight.OVERLAP_OF_A_LEASE_LONGER_THAN_THE_FENCE);
            }
        });
    }

    void onTakeOver(int nodeId, LeaseRecord replaced) {
        if (replaced != null && !replaced.isReleased() && replaced.mintUntilMillis() + REST_MILLIS >= world.nowMillis) {
            world.saw(Sight.RESTING_ID_TAKEN);
            excused.put(new Hold(replaced.holder(), nodeId), Sight.OVERLAP_OF_A_FORGOTTEN_TAKE_OVER);
        }
    }

    /** {@code afresh} is false for a grant that grew while it was running. */
    void onGrant(SimulatedBox box, Grant grant, boolean afresh) {
        Hold hold = new Hold(box.config.holder(), grant.nodeId());
        if (afresh && !hasEra && losses > 0 && !fencesSinceLoss.contains(box.fenceToken())) {
            excused.put(hold, Sight.OVERLAP_BEFORE_ANYBODY_NOTICED);
        }
        if (box.isSpare(grant.nodeId()) && box.foundPoolFull) {
            excused.put(hold, Sight.OVERLAP_OF_A_SPARE_ID_IN_A_FULL_POOL);
        }
    }

    /** Returns the case that the box's hold on the node id falls under, or null. */
    Sight caseOf(SimulatedBox box, int nodeId) {
        return losses == 0 ? null : excused.get(new Hold(box.config.holder(), nodeId));
    }
}
