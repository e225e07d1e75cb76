package io.mintmark.simulation;

import io.mintmark.DecodedId;
import io.mintmark.internal.mint.Grant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Checks uniqueness. Two boxes seldom happen to mint the same ID, so it also checks the cause: that no millisecond of a
 * node id is ever open to two boxes, or open to one after another has used it.
 */
final class Ledger {
    /** The milliseconds of one grant. Once its box has closed, only those up to its last ID still count. */
    private static final class Entry {
        final SimulatedBox box;
        Grant grant;
        long fence;
        long lastUsedMillis = Long.MIN_VALUE;

        Entry(SimulatedBox box, Grant grant) {
            this.box = box;
            this.grant = grant;
            this.fence = box.fenceToken();
        }

        long endMillis() {
            return box.closed ? lastUsedMillis : grant.untilMillis();
        }
    }

    long latestIdMillis = World.START_MILLIS;

    private final World world;
    private final Exceptions exceptions;
    private final Set<Long> ids = new HashSet<>();
    private final Set<Integer> sharedNodeIds = new HashSet<>();
    private final Map<Integer, List<Entry>> byNodeId = new HashMap<>();

    Ledger(World world, Exceptions exceptions) {
        this.world = world;
        this.exceptions = exceptions;
    }

    void granted(SimulatedBox box, Grant grant) {
        world.require(
                grant.untilMillis() <= box.confirmedUntilMillis(grant.nodeId()),
                () -> box + " has " + grant + ", which the store has not confirmed");
        List<Entry> entries = byNodeId.computeIfAbsent(grant.nodeId(), nodeId -> new ArrayList<>());
        for (Entry entry : entries) {
            if (entry.box == box && entry.grant.floorMillis() == grant.floorMillis()) {
                if (grant.untilMillis() > entry.grant.untilMillis()) {
                    exceptions.onGrant(box, grant, entry.grant.untilMillis() < world.nowMillis);
                    if (entry.grant.untilMillis() < world.nowMillis && entry.fence != box.fenceToken()) {
                        world.saw(Sight.RESUMED_UNDER_A_NEW_FENCE);
                    }
                    world.note(() -> box + " has " + grant);
                    entry.grant = grant;
                    entry.fence = box.fenceToken();
                    requireAlone(entry);
                }
                return;
            }
        }
        if (!entries.isEmpty() && entries.get(entries.size() - 1).box != box) {
            world.saw(Sight.HAND_OVER);
        }
        world.note(() -> box + " has " + grant);
        if (box.isSpare(grant.nodeId())) {
            world.saw(Sight.SPARE_ID_GRANTED);
        }
        exceptions.onGrant(box, grant, true);
        Entry entry = new Entry(box, grant);
        entries.add(entry);
        requireAlone(entry);
    }

    void minted(SimulatedBox box, DecodedId id) {
        long millis = id.time().toEpochMilli();
        world.saw(Sight.ID);
        world.require(ids.add(id.id()) || sharedNodeIds.contains(id.node()), () -> box + " minted a duplicate: " + id);
        world.require(
                id.datacenter() == box.config.datacenter(),
                () -> box + " minted in the other data centre's half: " + id);
        latestIdMillis = millis;
        for (Entry entry : byNodeId.getOrDefault(id.node(), List.of())) {
            // Not Grant.covers, which is under test.
            if (entry.box == box && millis > entry.grant.floorMillis() && millis <= entry.grant.untilMillis()) {
                entry.lastUsedMillis = Math.max(entry.lastUsedMillis, millis);
                if (box.closed) {
                    requireAlone(entry);
                }
                return;
            }
        }
        world.require(false, () -> box + " minted outside its grants: " + id);
    }

    private void requireAlone(Entry entry) {
        for (Entry other : byNodeId.get(entry.grant.nodeId())) {
            boolean overlap = Math.max(entry.grant.floorMillis(), other.grant.floorMillis())
                    < Math.min(entry.endMillis(), other.endMillis());
            if (other.box == entry.box || !overlap) {
                continue;
            }
            int nodeId = entry.grant.nodeId();
            Sight exception = exceptions.caseOf(entry.box, nodeId);
            exception = exception != null ? exception : exceptions.caseOf(other.box, nodeId);
            world.require(
                    exception != null,
                    () -> entry.box + "'s " + entry.grant + " shares a millisecond with " + other.box + "'s "
                            + other.grant + (other.box.closed ? ", used until " + other.lastUsedMillis : ""));
            if (sharedNodeIds.add(nodeId)) {
                world.saw(exception);
            }
        }
    }
}
