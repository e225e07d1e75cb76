package io.mintmark;

import static java.util.Objects.requireNonNull;

import io.mintmark.lease.Fence;
import io.mintmark.lease.Header;
import io.mintmark.lease.LeaseRecord;
import io.mintmark.lease.RegistrySetup;
import io.mintmark.lease.RegistryState;
import io.mintmark.lease.Terms;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Prepares and inspects a registry. Its methods throw {@link RegistryException} if the registry says no. */
public final class Registry implements AutoCloseable {
    private static final int MOST_TRIES = 10;

    /**
     * What a registry is for.
     *
     * @param id its random name
     * @param notBefore no box mints at or before this time
     * @param settling why it is settling and until when, or null if it is not
     */
    public record Description(
            String id,
            Layout layout,
            List<Integer> datacenters,
            Duration longestLease,
            Instant notBefore,
            @Nullable Settling settling) {}

    /**
     * A node id that cannot be claimed now.
     *
     * @param holder the box that leases it, or null if it is reserved, or was released with a last millisecond that
     *     is still to come
     */
    public record Node(int nodeId, int datacenter, @Nullable String holder, Instant mintUntil, boolean reserved) {}

    /**
     * The node ids of a registry, by the store's clock.
     *
     * @param free how many can be claimed, for each data centre that the registry serves
     */
    public record Nodes(Description registry, List<Node> inUse, SortedMap<Integer, Integer> free) {}

    private final Options options;
    private final Store store;
    private final SecureRandom random = new SecureRandom();

    Registry(Options options) {
        this.options = options;
        this.store = options.openStore();
    }

    /**
     * Makes the registry admit boxes with the builder's layout, data centre and lease. It takes nothing away, so it is
     * safe to run twice.
     */
    public Description init() {
        return init(null);
    }

    /**
     * Does what {@link #init} does, and keeps every later ID above this one. The registry says no while boxes hold
     * leases, and if the layout does not get there within a lease.
     */
    public Description initAbove(long id) {
        return init(options.layout.decode(id).time());
    }

    /** Lists who holds which node id, in the builder's data centre if it has one. It changes no record. */
    public Nodes nodes() {
        return asking(() -> Census.of(store.list(), store.clockMillis(), options.datacenter));
    }

    /**
     * Keeps node ids from being leased, while another generator uses them. The registry says no at the first that a box
     * holds.
     *
     * @throws IllegalArgumentException if the layout lacks one of them; nothing is reserved then
     */
    public Description reserve(List<Integer> nodeIds) {
        return changeEach(nodeIds, (nodeId, record, header) -> {
            if (record != null && record.isReserved()) {
                return record;
            }
            if (record != null && !record.isReleased() && !record.isFreeAt(store.clockMillis())) {
                throw new RegistryException("node id " + nodeId + " is held by " + record.holder()
                        + "; stop that box, then reserve this and the remaining node ids");
            }
            return LeaseRecord.reserving(record == null ? 0 : record.mintUntilMillis(), random.nextLong());
        });
    }

    /** Undoes {@link #reserve}. The node ids are free a lease later, in case the other generator's clock was ahead. */
    public Description unreserve(List<Integer> nodeIds) {
        return changeEach(
                nodeIds,
                (nodeId, record, header) -> record != null && record.isReserved()
                        ? record.unreserved(store.clockMillis() + header.longestLeaseMillis(), random.nextLong())
                        : record);
    }

    @Override
    public void close() {
        store.close();
    }

    private Description init(@Nullable Instant above) {
        Terms terms = options.terms(store);
        return asking(() -> {
            long floorMillis = above == null ? 0 : above.toEpochMilli();
            boolean raises = above != null && (store.read(Header.KEY) == null || state().floorMillis() < floorMillis);
            if (raises) {
                requireReachable(requireNonNull(above), terms);
                requireNoLease();
            }
            RegistryState after =
                    new RegistrySetup(terms, floorMillis, options.clock, random).run(request -> request.sendTo(store));
            if (raises) {
                requireNoLease(); // A box that claimed in between has read the old floor.
            }
            return Census.describe(after, store.clockMillis());
        });
    }

    private RegistryState state() throws StoreException {
        return Census.registry(store.read(Header.KEY), store.read(Fence.KEY));
    }

    private void requireReachable(Instant above, Terms terms) throws StoreException {
        if (above.toEpochMilli() > store.clockMillis() + terms.leaseMillis()) {
            throw new RegistryException("layout " + terms.layout() + " passes the ID of --above only at " + above
                    + ", and no box could mint until then; use a --layout with an earlier epoch");
        }
    }

    private void requireNoLease() throws StoreException {
        Map<String, String> listing = store.list();
        List<String> holders = !listing.containsKey(Header.KEY)
                ? List.of()
                : Census.of(listing, store.clockMillis(), null).inUse().stream()
                        .map(Node::holder)
                        .filter(Objects::nonNull)
                        .toList();
        if (!holders.isEmpty()) {
            throw new RegistryException("--above binds only boxes that start after it, and " + holders.get(0)
                    + " holds a lease; stop all boxes, then run it again");
        }
    }

    private Description changeEach(List<Integer> nodeIds, RecordChange change) {
        return asking(() -> {
            RegistryState state = state();
            Header header = state.header();
            Description registry = Census.describe(state, store.clockMillis());
            int count = 2 * registry.layout().nodeIdsPerDatacenter();
            for (int nodeId : nodeIds) {
                if (nodeId < 0 || nodeId >= count) {
                    throw new IllegalArgumentException(
                            "node id " + nodeId + " is out of range; use 0 to " + (count - 1));
                }
            }
            for (int nodeId : nodeIds) {
                update(LeaseRecord.key(nodeId), stored -> {
                    LeaseRecord next =
                            change.of(nodeId, stored == null ? null : LeaseRecord.parse(nodeId, stored), header);
                    return next == null ? null : next.encode();
                });
            }
            return registry;
        });
    }

    private void update(String key, Change change) throws StoreException {
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            String stored = store.read(key);
            String next = change.of(stored);
            if (next == null || next.equals(stored) || store.compareAndSet(key, stored, next)) {
                return;
            }
        }
        throw new RegistryException("its record " + key + " keeps changing; try again");
    }

    private <T> T asking(Question<T> question) {
        try {
            return question.ask();
        } catch (StoreException | RegistryException e) {
            throw new RegistryException(options.registryName() + ": " + e.getMessage());
        }
    }

    private interface Question<T> {
        T ask() throws StoreException;
    }

    private interface Change {
        @Nullable
        String of(@Nullable String stored) throws StoreException;
    }

    private interface RecordChange {
        @Nullable
        LeaseRecord of(int nodeId, @Nullable LeaseRecord stored, Header header) throws StoreException;
    }
}
