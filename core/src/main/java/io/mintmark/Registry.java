package io.mintmark;

import static java.util.Objects.requireNonNull;

import io.mintmark.internal.admin.Move;
import io.mintmark.internal.admin.Records;
import io.mintmark.internal.admin.RegistryReader;
import io.mintmark.internal.admin.Repairs;
import io.mintmark.internal.admin.Reservations;
import io.mintmark.internal.admin.StoreChecks;
import io.mintmark.internal.config.Options;
import io.mintmark.internal.lease.Fence;
import io.mintmark.internal.lease.Header;
import io.mintmark.internal.lease.LeaseConfig;
import io.mintmark.internal.lease.LeaseRecord;
import io.mintmark.internal.lease.RegistrySetup;
import io.mintmark.internal.lease.RegistryState;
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

/** Prepares, inspects, repairs and moves a registry. Its methods throw {@link RegistryException} if the registry rejects it. */
public final class Registry implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger("io.mintmark");
    private static final int MAX_FENCES = 5;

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
     * @param corrupt the node ids whose records cannot be read
     */
    public record Nodes(
            Description registry, List<Node> inUse, SortedMap<Integer, Integer> free, List<Integer> corrupt) {}

    /** One check of a store. If it does not hold, the detail names the remedy. */
    public record Check(String name, boolean holds, String detail) {}

    /** A record that no box can use, and what fixing it risks. */
    public record Damage(String key, String problem, String risk) {}

    /**
     * How far a move has come.
     *
     * @param moved how many node ids the new store has
     * @param left how many the old store has
     * @param holders the boxes that lease from the old store
     */
    public record Moved(int moved, int left, List<String> holders, boolean finished) {}

    private final Options options;
    private final Store store;
    private final Records records;
    private final SecureRandom random = new SecureRandom();

    Registry(Options options) {
        this.options = options;
        this.store = options.openStore();
        this.records = new Records(store);
    }

    /**
     * Makes the registry admit boxes with the builder's layout, data centre and lease. It takes nothing away, so it is
     * safe to run twice.
     */
    public Description init() {
        return init(null);
    }

    /**
     * Does what {@link #init} does, and keeps every later ID above this one. The registry rejects it while boxes hold
     * leases, and if the layout does not get there within a lease.
     */
    public Description initAbove(long id) {
        return init(options.layout.decode(id).time());
    }

    /** Lists who holds which node id, in the builder's data centre if it has one. It changes no record. */
    public Nodes nodes() {
        return call(() -> RegistryReader.of(store.list(), store.clockMillis(), options.datacenter));
    }

    /** What the registry is for, or null if the store has none. */
    public @Nullable Description describe() {
        return call(() -> store.read(Header.KEY) == null) ? null : call(this::description);
    }

    /** The registry's present era, to compare with that of a box's {@link Status}. */
    public Era era() {
        return call(() -> {
            long beforeMillis = store.clockMillis();
            return records.state().era(beforeMillis);
        });
    }

    /** Undoes an {@link #init} that added the builder's data centre. The registry rejects it if a box of it has had a lease. */
    public Description removeDatacenter() {
        int datacenter = options.leaseConfig(store).datacenter();
        return call(() -> {
            Header header = records.state().header();
            if (header.datacenters().equals(List.of(datacenter))) {
                throw new RegistryException(
                        "it serves only data centre " + datacenter + ", so there is nothing to undo");
            }
            requireNeverLeased(header, datacenter);
            records.update(
                    Header.KEY,
                    stored -> RegistryReader.registry(stored, null)
                            .header()
                            .servingOnly(1 - datacenter)
                            .encode());
            requireNeverLeased(header, datacenter); // A box may have claimed in between.
            return description();
        });
    }

    /**
     * Keeps node ids from being leased, while another generator uses them. If a box holds one of them, the registry says
     * no, and none is reserved.
     *
     * @throws IllegalArgumentException if the layout lacks one of them
     */
    public Description reserve(List<Integer> nodeIds) {
        return call(() -> {
            new Reservations(records, records.state().header(), random).reserve(nodeIds);
            return description();
        });
    }

    /** Undoes {@link #reserve}. The node ids are free a lease later, in case the other generator's clock was ahead. */
    public Description unreserve(List<Integer> nodeIds) {
        return call(() -> {
            new Reservations(records, records.state().header(), random).undo(nodeIds);
            return description();
        });
    }

    /** Checks the store and the registry in it. A problem is a check that does not hold, and not an exception. */
    public List<Check> check() {
        return new StoreChecks(records, options, random).run();
    }

    /** Lists the corrupt records, and the bounds that lie far in the future. It changes nothing. */
    public List<Damage> findDamage() {
        return call(() -> new Repairs(records, random).find());
    }

    /** Fixes what {@link #findDamage} lists, at the risk that each entry names, and returns what it fixed. */
    public List<Damage> repair() {
        return call(() -> {
            // A clock that is behind would take live bounds for future ones.
            if (Math.abs(options.clock.wallMillis() - store.clockMillis())
                    > records.state().header().clockToleranceMillis()) {
                throw new RegistryException(
                        "its clock and this machine's differ by over a third of a lease; correct that first");
            }
            return new Repairs(records, random).fix();
        });
    }

    /**
     * Hands the free node ids over to an empty store, while boxes run on both. Run it again to hand over more; it is safe
     * to stop at any point. It waits until this registry has settled.
     *
     * @param finish whether to hand over the rest and close this store for good, which needs all boxes gone from it
     */
    public Moved moveTo(Registry target, boolean finish) {
        target.describe(); // So that a target that does not answer is named, and not this store.
        return call(() -> {
            RegistryState state = records.state();
            if (state.fence().move().role() == Fence.Role.CLOSED) {
                return Move.finish(state, target.records);
            }
            Header header = state.header();
            LeaseConfig config = new LeaseConfig(
                    Layout.parse(header.layout()),
                    header.datacenters().get(0),
                    null,
                    header.longestLeaseMillis(),
                    LeaseConfig.IfEmpty.CREATE,
                    store.isLocal(),
                    "move");
            return new Move(records, target.records, awaitSettled(config), config, random).run(finish);
        });
    }

    @Override
    public void close() {
        store.close();
    }

    private Description init(@Nullable Instant above) {
        LeaseConfig config = options.leaseConfig(store);
        return call(() -> {
            long floorMillis = above == null ? 0 : above.toEpochMilli();
            boolean raises = above != null
                    && (store.read(Header.KEY) == null || records.state().floorMillis() < floorMillis);
            if (raises) {
                requireReachable(requireNonNull(above), config);
                requireNoLease();
            }
            RegistryState after = setUp(config, floorMillis);
            if (raises) {
                requireNoLease(); // A box that claimed in between has read the old floor.
            }
            return RegistryReader.describe(after, store.clockMillis());
        });
    }

    private RegistryState setUp(LeaseConfig config, long floorMillis) {
        return new RegistrySetup(config, floorMillis, options.clock, random).run(request -> request.sendTo(store));
    }

    private RegistryState awaitSettled(LeaseConfig config) throws StoreException {
        for (int fences = 0; fences < MAX_FENCES; fences++) {
            RegistryState state = setUp(config, 0);
            long storeMillis = store.clockMillis();
            Settling settling = state.settlingAt(storeMillis);
            if (settling == null) {
                return state;
            }
            LOG.log(System.Logger.Level.INFO, "waiting: " + settling);
            try {
                Thread.sleep(settling.until().toEpochMilli() - storeMillis + 1000);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new RegistryException("interrupted while it was settling", e);
            }
        }
        throw new RegistryException("it is fenced again and again; find out why its store keeps restarting");
    }

    private Description description() throws StoreException {
        return RegistryReader.describe(records.state(), store.clockMillis());
    }

    private void requireNeverLeased(Header header, int datacenter) throws StoreException {
        int count = Layout.parse(header.layout()).nodeIdsPerDatacenter();
        LeaseRecord.parseAll(store.list())
                .records()
                .subMap(datacenter * count, (datacenter + 1) * count)
                .forEach((nodeId, record) -> {
                    if (!record.isReserved()) {
                        throw new RegistryException(
                                "node id " + nodeId + " of data centre " + datacenter
                                        + " has been leased here. If that "
                                        + "data centre has another registry too, stop the boxes that use this one, and audit their IDs");
                    }
                });
    }

    private void requireReachable(Instant above, LeaseConfig config) throws StoreException {
        if (above.toEpochMilli() > store.clockMillis() + config.leaseMillis()) {
            throw new RegistryException("layout " + config.layout() + " passes the ID of --above only at " + above
                    + ", and no box could mint until then; use a --layout with an earlier epoch");
        }
    }

    private void requireNoLease() throws StoreException {
        Map<String, String> listing = store.list();
        List<String> holders = !listing.containsKey(Header.KEY)
                ? List.of()
                : RegistryReader.of(listing, store.clockMillis(), null).inUse().stream()
                        .map(Node::holder)
                        .filter(Objects::nonNull)
                        .toList();
        if (!holders.isEmpty()) {
            throw new RegistryException("--above binds only boxes that start after it, and " + holders.get(0)
                    + " holds a lease; stop all boxes, then run it again");
        }
    }

    private <T> T call(StoreCall<T> storeCall) {
        try {
            return storeCall.ask();
        } catch (StoreException | RegistryException e) {
            String message = options.registryName() + ": " + e.getMessage();
            LOG.log(System.Logger.Level.DEBUG, message, e);
            throw new RegistryException(message, e);
        }
    }

    private interface StoreCall<T> {
        T ask() throws StoreException;
    }
}
