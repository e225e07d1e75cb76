package io.mintmark.internal.lease;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Chooses the node ids to claim from a listing. The listing may be stale; the claim's compare-and-set decides. */
final class NodeIdPicker {
    /**
     * How long an id that was not released is left alone, if others are free. A holder that is back within this time
     * knows that it has no successor, not even a forgotten one.
     */
    static final long REST_MILLIS = 120_000;

    private final LeaseConfig config;
    private final Map<Integer, LeaseRecord> records;
    private final SortedSet<Integer> corrupt;
    private final Set<Integer> taken;
    private final long wallMillis;
    private final long agreedMillis;

    /** {@code agreedMillis} is a time that both the box's clock and the store's have reached. */
    NodeIdPicker(
            LeaseConfig config,
            Map<String, String> listing,
            Collection<Integer> own,
            long wallMillis,
            long agreedMillis) {
        this.config = config;
        LeaseRecord.Listing parsed = LeaseRecord.parseAll(listing);
        this.records = parsed.records();
        this.corrupt = parsed.corrupt();
        this.taken = new HashSet<>(own);
        this.wallMillis = wallMillis;
        this.agreedMillis = agreedMillis;
    }

    /** Takes a spare id while the registry settles. Otherwise takes one that has rested, or a resting one, or a spare. */
    OptionalInt take(boolean settling, long entropy) {
        IntPredicate spare = config::isSpare;
        IntPredicate ordinary = spare.negate();
        List<IntPredicate> choices =
                settling ? List.of(spare) : List.of(ordinary.and(this::hasRested), ordinary, spare);
        for (IntPredicate choice : choices) {
            int[] free = config.nodeIds().filter(choice.and(this::isFree)).toArray();
            if (free.length > 0) {
                int nodeId = amongOldest(free, entropy);
                taken.add(nodeId);
                return OptionalInt.of(nodeId);
            }
        }
        return OptionalInt.empty();
    }

    /** Says that the listing has a corrupt record, or returns null. */
    @Nullable
    String corruption() {
        return corrupt.isEmpty() ? null : LeaseRecord.describeCorrupt(corrupt.first());
    }

    @Nullable
    LeaseRecord recordOf(int nodeId) {
        return records.get(nodeId);
    }

    /** Says what a box waits for when a settled registry has nothing to take. */
    String shortage() {
        Integer pinned = config.pinnedNodeId();
        if (pinned == null) {
            int count = config.layout().nodeIdsPerDatacenter();
            return "waiting for a free node id: " + count + " of " + count + " in use in data centre "
                    + config.datacenter()
                    + (records.values().stream().anyMatch(LeaseRecord::isMoved)
                            ? ", or in the other store of a move; use that one, or run mintmark move again"
                            : "");
        }
        if (corrupt.contains(pinned)) {
            return LeaseRecord.describeCorrupt(pinned);
        }
        LeaseRecord record = requireNonNull(records.get(pinned));
        if (record.isMoved()) {
            return "waiting for node id " + pinned
                    + ", which belongs to the other store of a move; use that one, or run mintmark move again";
        }
        if (record.isReserved()) {
            return "waiting for node id " + pinned + ", which is reserved; free it with: mintmark reserve --undo "
                    + pinned;
        }
        return "waiting for node id " + pinned + ", which is "
                + (record.isReleased() ? "used up" : "held by " + record.holder()) + " until "
                + Instant.ofEpochMilli(record.mintUntilMillis());
    }

    /**
     * Picks among the half that has been free the longest: at random, so that boxes that start together seldom collide,
     * and among the oldest, so that a holder that is merely late keeps its id.
     */
    private int amongOldest(int[] free, long entropy) {
        long medianMillis =
                Arrays.stream(free).mapToLong(this::untilMillis).sorted().toArray()[(free.length - 1) / 2];
        int[] oldest = Arrays.stream(free)
                .filter(nodeId -> untilMillis(nodeId) <= medianMillis)
                .toArray();
        return oldest[Math.floorMod(entropy, oldest.length)];
    }

    /** A released id has no holder who relies on the store's clock, which may be a second slow. */
    private boolean isFree(int nodeId) {
        LeaseRecord record = records.get(nodeId);
        return !taken.contains(nodeId)
                && !corrupt.contains(nodeId)
                && (record == null || record.isFreeAt(record.isReleased() ? wallMillis : agreedMillis));
    }

    private boolean hasRested(int nodeId) {
        LeaseRecord record = records.get(nodeId);
        return record == null || record.isReleased() || record.isFreeAt(agreedMillis - REST_MILLIS);
    }

    private long untilMillis(int nodeId) {
        LeaseRecord record = records.get(nodeId);
        return record == null ? Long.MIN_VALUE : record.mintUntilMillis();
    }
}
