package io.mintmark.internal.admin;

import io.mintmark.Layout;
import io.mintmark.RegistryException;
import io.mintmark.internal.lease.Header;
import io.mintmark.internal.lease.LeaseRecord;
import io.mintmark.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Keeps node ids for another generator, and frees them again. Every id is checked before any is changed. */
public record Reservations(Records records, Header header, RandomGenerator random) {
    private interface Change {
        @Nullable
        LeaseRecord of(int nodeId, @Nullable LeaseRecord stored);
    }

    public void reserve(List<Integer> nodeIds) throws StoreException {
        long storeMillis = records.store().clockMillis();
        changeEach(nodeIds, (nodeId, record) -> {
            if (record != null && record.isReserved()) {
                return null;
            }
            if (record != null && record.isHeldAt(storeMillis)) {
                throw new RegistryException("node id " + nodeId + " is held by " + record.holder()
                        + "; stop that box, then reserve the node ids again");
            }
            return LeaseRecord.reserving(record == null ? 0 : record.mintUntilMillis(), random.nextLong());
        });
    }

    public void undo(List<Integer> nodeIds) throws StoreException {
        long freeAtMillis = records.store().clockMillis() + header.longestLeaseMillis();
        changeEach(
                nodeIds,
                (nodeId, record) -> record != null && record.isReserved()
                        ? record.unreserved(freeAtMillis, random.nextLong())
                        : null);
    }

    private void changeEach(List<Integer> nodeIds, Change change) throws StoreException {
        int count = 2 * Layout.parse(header.layout()).nodeIdsPerDatacenter();
        for (int nodeId : nodeIds) {
            if (nodeId < 0 || nodeId >= count) {
                throw new IllegalArgumentException("node id " + nodeId + " is out of range; use 0 to " + (count - 1));
            }
        }
        Map<String, String> listing = records.store().list();
        for (int nodeId : nodeIds) {
            apply(change, nodeId, listing.get(LeaseRecord.key(nodeId)));
        }
        for (int nodeId : nodeIds) {
            records.update(LeaseRecord.key(nodeId), stored -> {
                String next = apply(change, nodeId, stored);
                // Also before an undo, since a release that knows no backfill may have made the reservation.
                if (next != null) {
                    new Pasts(records, random).markReserved(nodeId);
                }
                return next;
            });
        }
    }

    private static @Nullable String apply(Change change, int nodeId, @Nullable String stored) {
        LeaseRecord record = stored == null ? null : LeaseRecord.parse(nodeId, stored);
        if (record != null && record.isMoved()) {
            throw new RegistryException(
                    "node id " + nodeId + " belongs to the other store of a move; name that one as --registry");
        }
        LeaseRecord next = change.of(nodeId, record);
        return next == null ? null : next.encode();
    }
}
