package io.mintmark.internal.admin;

import io.mintmark.Layout;
import io.mintmark.store.StoreException;
import java.util.HexFormat;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The records that say whose a node id's past is: a backfill's, or that of a generator for which the id was once
 * reserved. A past is unused only if it has no record, or one that says so. So a damaged record needs no repair.
 */
public record Pasts(Records records, RandomGenerator random) {
    private static final System.Logger LOG = System.getLogger("io.mintmark");
    private static final String UNUSED = "owner=none ";
    private static final String BACKFILL = "owner=backfill ";
    private static final String RESERVED = "owner=reserved ";

    /** The milliseconds of a node id that a backfill may use, both ends included, and the record that says so. */
    public record Past(Layout layout, int nodeId, long firstMillis, long lastMillis, String record) {}

    static boolean isUnused(int nodeId, Map<String, String> listing) {
        return isUnused(listing.get(key(nodeId)));
    }

    static boolean hasRecord(int nodeId, Map<String, String> listing) {
        return listing.containsKey(key(nodeId));
    }

    /** Returns the record that it wrote, or null if the past is taken. After an error, nobody uses that past. */
    @Nullable
    String take(int nodeId) throws StoreException {
        String stored = records.store().read(key(nodeId));
        String taken = withToken(BACKFILL);
        return isUnused(stored) && records.store().compareAndSet(key(nodeId), stored, taken) ? taken : null;
    }

    /** It does nothing if the node id has been reserved since. */
    public void giveBack(Past past) throws StoreException {
        records.store().compareAndSet(key(past.nodeId), past.record, withToken(UNUSED));
    }

    void markReserved(int nodeId) throws StoreException {
        records.update(key(nodeId), stored -> {
            if (stored != null && stored.startsWith(BACKFILL)) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        "a backfill has used node id " + nodeId + "; if the other generator used it before the "
                                + "registry was made, check their IDs together with: mintmark audit");
            }
            return stored != null && stored.startsWith(RESERVED) ? null : withToken(RESERVED);
        });
    }

    void copyTo(Records target, int nodeId) throws StoreException {
        String stored = records.store().read(key(nodeId));
        if (stored != null) {
            target.update(key(nodeId), there -> isUnused(there) ? stored : null);
        }
    }

    private static boolean isUnused(@Nullable String record) {
        return record == null || record.startsWith(UNUSED);
    }

    private String withToken(String owner) {
        return owner + "token=" + HexFormat.of().toHexDigits(random.nextLong());
    }

    private static String key(int nodeId) {
        return "past-" + nodeId;
    }
}
