package io.mintmark.lease;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Chooses the node id to claim from a listing. The listing may be stale; the claim's compare-and-set decides. */
final class Vacancies {
    private final Terms terms;
    private final Map<Integer, LeaseRecord> records;

    Vacancies(Terms terms, Map<String, String> listing) {
        this.terms = terms;
        this.records = LeaseRecord.parseAll(listing);
    }

    /**
     * Picks among the half of the free node ids that has been free the longest: at random, so that boxes that start
     * together seldom collide, and among the oldest, so that a holder that is merely late keeps its id.
     */
    @Nullable
    Tenure pick(long nowMillis, long entropy) {
        int[] free = terms.nodeIds().filter(nodeId -> isFree(nodeId, nowMillis)).toArray();
        if (free.length == 0) {
            return null;
        }
        long medianMillis =
                Arrays.stream(free).mapToLong(this::untilMillis).sorted().toArray()[(free.length - 1) / 2];
        int[] oldest = Arrays.stream(free)
                .filter(nodeId -> untilMillis(nodeId) <= medianMillis)
                .toArray();
        int nodeId = oldest[Math.floorMod(entropy, oldest.length)];
        return Tenure.succeeding(nodeId, records.get(nodeId));
    }

    /** Says what the box waits for when there is nothing to pick. */
    String shortage() {
        Integer pinned = terms.pinnedNodeId();
        if (pinned == null) {
            int count = terms.layout().nodeIdsPerDatacenter();
            return "waiting for a free node id: " + count + " of " + count + " in use in data centre "
                    + terms.datacenter();
        }
        LeaseRecord record = requireNonNull(records.get(pinned));
        if (record.isReserved()) {
            return "waiting for node id " + pinned + ", which is reserved; free it with: mintmark reserve --undo "
                    + pinned;
        }
        return "waiting for node id " + pinned + ", which is "
                + (record.holder().equals(LeaseRecord.NOBODY) ? "used up" : "held by " + record.holder())
                + " until " + Instant.ofEpochMilli(record.mintUntilMillis());
    }

    private boolean isFree(int nodeId, long nowMillis) {
        LeaseRecord record = records.get(nodeId);
        return record == null || record.isFreeAt(nowMillis);
    }

    private long untilMillis(int nodeId) {
        LeaseRecord record = records.get(nodeId);
        return record == null ? Long.MIN_VALUE : record.mintUntilMillis();
    }
}
