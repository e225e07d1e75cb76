package io.mintmark.internal.admin;

import static java.util.Objects.requireNonNull;

import io.mintmark.Layout;
import io.mintmark.Registry;
import io.mintmark.RegistryException;
import io.mintmark.internal.lease.Fence;
import io.mintmark.internal.lease.Fence.Role;
import io.mintmark.internal.lease.Header;
import io.mintmark.internal.lease.LeaseConfig;
import io.mintmark.internal.lease.LeaseRecord;
import io.mintmark.internal.lease.RegistryState;
import io.mintmark.internal.result.Results;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a registry's move to another store.
 *
 * <p>The invariant: each node id is claimable in at most one of the two stores, and its bound goes with it. The target
 * is all blocked before it has a header. An id is then blocked in the source before it is freed in the target. A run
 * that stops in between leaves it blocked in both, and the next run frees it.
 */
public final class Move {
    private static final int MAX_KEPT = 8;

    private final Records source;
    private final Records target;
    private final RegistryState registry;
    private final LeaseConfig config;
    private final RandomGenerator random;
    private final int nodeIdCount;

    /** The source must be settled in its present era. */
    public Move(Records source, Records target, RegistryState registry, LeaseConfig config, RandomGenerator random) {
        this.source = source;
        this.target = target;
        this.registry = registry;
        this.config = config;
        this.random = random;
        this.nodeIdCount = 2 * config.layout().nodeIdsPerDatacenter();
    }

    public Registry.Moved run(boolean finish) throws StoreException {
        Fence.Move move = registry.fence().move();
        if (move.role() == Role.TARGET) {
            throw new RegistryException("a move to this store is under way; finish that one first");
        }
        if (finish) {
            requireNoHolder(sourceRecords());
        }
        long id = move.role() == Role.NONE ? begin() : move.id();
        requireTarget(id);
        List<String> holders = handOverFreeIds(finish);
        if (finish) {
            requireNoHolder(sourceRecords());
            if (!sourceRecords().values().stream().allMatch(LeaseRecord::isMoved)) {
                throw new RegistryException("a box has just used the old store; run this again");
            }
            source.updateFence(fence -> fence.withMove(new Fence.Move(Role.CLOSED, id)));
            finish(source.state(), target);
        }
        int left = nodeIdCount
                - (int) sourceRecords().values().stream()
                        .filter(LeaseRecord::isMoved)
                        .count();
        return new Registry.Moved(new Results.Moved(nodeIdCount - left, left, holders, finish));
    }

    /** The last step, which a run that finds the source closed makes again. */
    public static Registry.Moved finish(RegistryState closed, Records target) throws StoreException {
        if (!target.state().header().registryId().equals(closed.header().registryId())) {
            throw new RegistryException("it has moved already, and --to is not where it went");
        }
        Fence.Move finished = new Fence.Move(Role.TARGET, closed.fence().move().id());
        target.updateFence(fence -> fence.move().equals(finished) ? fence.withMove(Fence.Move.NONE) : fence);
        return new Registry.Moved(new Results.Moved(
                2 * Layout.parse(closed.header().layout()).nodeIdsPerDatacenter(), 0, List.of(), true));
    }

    /** Prepares the target, and only then ties the source to it, so that no second target ever gets an id. */
    private long begin() throws StoreException {
        Store store = target.store();
        if (Math.abs(store.clockMillis() - source.store().clockMillis())
                > registry.header().clockToleranceMillis()) {
            throw new RegistryException("the clocks of the two stores differ by over a third of a lease; correct them");
        }
        Map<String, String> listing = store.list();
        Fence earlier = Fence.parse(listing.get(Fence.KEY));
        requireUnused(listing, earlier);
        long id = earlier == null ? random.nextLong() : earlier.move().id();
        if (earlier == null) {
            // With the source's token, so that boxes on either store report one era until they hear of the move.
            Fence fence = registry.fence().inEra(store.era("")).withMove(new Fence.Move(Role.TARGET, id));
            create(Fence.KEY, fence.encode());
        }
        for (int nodeId = 0; nodeId < nodeIdCount; nodeId++) {
            if (!listing.containsKey(LeaseRecord.key(nodeId))) {
                create(
                        LeaseRecord.key(nodeId),
                        LeaseRecord.moved(null, random.nextLong()).encode());
            }
        }
        if (!listing.containsKey(Header.KEY)) {
            create(Header.KEY, registry.header().encode());
        }
        Fence.Move begun = new Fence.Move(Role.SOURCE, id);
        source.updateFence(fence -> fence.move().role() == Role.NONE ? fence.withMove(begun) : fence);
        if (!source.state().fence().move().equals(begun)) {
            throw new RegistryException("another move of it began at the same time");
        }
        return id;
    }

    /** It may hold what an earlier run prepared, and nothing else. */
    private void requireUnused(Map<String, String> listing, @Nullable Fence fence) {
        LeaseRecord.Listing records = LeaseRecord.parseAll(listing);
        String header = listing.get(Header.KEY);
        boolean prepared = fence != null
                && fence.move().role() == Role.TARGET
                && (header == null
                        || Header.parse(header)
                                .registryId()
                                .equals(registry.header().registryId()))
                && records.corrupt().isEmpty()
                && records.records().values().stream().allMatch(LeaseRecord::isMoved);
        if (!prepared && !listing.keySet().stream().allMatch(Store.ANCHOR::equals)) {
            throw new RegistryException(
                    "--to holds a registry already, or other records; name an empty store, and do not run init there");
        }
    }

    private void create(String key, String value) throws StoreException {
        if (!target.store().compareAndSet(key, null, value)) {
            throw new RegistryException("somebody else is writing to the store of --to; stop that, and run this again");
        }
    }

    private void requireTarget(long id) throws StoreException {
        Fence fence = Fence.parse(target.store().read(Fence.KEY));
        if (fence == null || !fence.move().equals(new Fence.Move(Role.TARGET, id))) {
            throw new RegistryException("it is being moved to another store than --to; name the one of the first run");
        }
    }

    /** Returns the boxes that still hold an id in the source. */
    private List<String> handOverFreeIds(boolean all) throws StoreException {
        Map<Integer, LeaseRecord> here = sourceRecords();
        Map<Integer, LeaseRecord> there =
                LeaseRecord.parseAll(target.store().list()).records();
        long storeMillis = source.store().clockMillis();
        Set<Integer> kept = all ? Set.of() : idsToKeep(here, storeMillis);
        List<String> holders = new ArrayList<>();
        for (int nodeId = 0; nodeId < nodeIdCount; nodeId++) {
            LeaseRecord record = here.get(nodeId);
            LeaseRecord block = there.get(nodeId);
            if (record != null && record.isHeldAt(storeMillis)) {
                holders.add(record.holder());
            } else if (!kept.contains(nodeId) && block != null && block.isMoved()) {
                handOver(nodeId, record, block);
            }
        }
        return holders.stream().distinct().toList();
    }

    private void handOver(int nodeId, @Nullable LeaseRecord record, LeaseRecord block) throws StoreException {
        String key = LeaseRecord.key(nodeId);
        LeaseRecord moved = record;
        if (moved == null || !moved.isMoved()) {
            moved = LeaseRecord.moved(record, random.nextLong());
            if (!source.store().compareAndSet(key, record == null ? null : record.encode(), moved.encode())) {
                return; // A box was quicker.
            }
        }
        String era = registry.fence().era();
        if (!source.store().era(era).equals(era)) {
            throw new RegistryException(
                    "its store was restarted, failed over or restored during the move; run this again");
        }
        new Pasts(source, random).copyTo(target, nodeId);
        // The floor covers a holder that the source forgot before its last fence.
        target.store()
                .compareAndSet(
                        key,
                        block.encode(),
                        moved.arrived(registry.settledFloorMillis(), random.nextLong())
                                .encode());
    }

    /**
     * A few ordinary and a few spare ids, so that a box that has not moved yet can restart. They are the longest unused,
     * so the id that a pinned box has just released is handed over.
     */
    private Set<Integer> idsToKeep(Map<Integer, LeaseRecord> records, long storeMillis) {
        int count = nodeIdCount / 2;
        Set<Integer> kept = new HashSet<>();
        for (int datacenter : registry.header().datacenters()) {
            for (boolean spare : List.of(false, true)) {
                IntStream.range(datacenter * count, (datacenter + 1) * count)
                        .filter(nodeId -> config.isSpare(nodeId) == spare)
                        .boxed()
                        .filter(nodeId -> !records.containsKey(nodeId)
                                || requireNonNull(records.get(nodeId)).isFreeAt(storeMillis))
                        .sorted(Comparator.comparingLong(nodeId -> records.containsKey(nodeId)
                                ? requireNonNull(records.get(nodeId)).mintUntilMillis()
                                : 0))
                        .limit(Math.min(MAX_KEPT, count / 16))
                        .forEach(kept::add);
            }
        }
        return kept;
    }

    private void requireNoHolder(Map<Integer, LeaseRecord> records) throws StoreException {
        long storeMillis = source.store().clockMillis();
        records.forEach((nodeId, record) -> {
            if (record.isHeldAt(storeMillis)) {
                throw new RegistryException(record.holder() + " still holds node id " + nodeId
                        + " in the old store; restart it with the new URL, or wait until its lease has run out");
            }
        });
    }

    private Map<Integer, LeaseRecord> sourceRecords() throws StoreException {
        LeaseRecord.Listing listing = LeaseRecord.parseAll(source.store().list());
        if (!listing.corrupt().isEmpty()) {
            throw new RegistryException(
                    "the record of node id " + listing.corrupt().first() + " is corrupt; run mintmark repair first");
        }
        return listing.records();
    }
}
