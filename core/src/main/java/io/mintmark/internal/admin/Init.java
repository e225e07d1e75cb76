package io.mintmark.internal.admin;

import static java.util.Objects.requireNonNull;

import io.mintmark.Layout;
import io.mintmark.Registry.Description;
import io.mintmark.Registry.Node;
import io.mintmark.RegistryException;
import io.mintmark.Settling;
import io.mintmark.internal.clock.Clock;
import io.mintmark.internal.lease.Header;
import io.mintmark.internal.lease.LeaseConfig;
import io.mintmark.internal.lease.LeaseRecord;
import io.mintmark.internal.lease.RegistrySetup;
import io.mintmark.internal.lease.RegistryState;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Prepares a registry for boxes, with the checks that keep this safe while boxes run. */
public final class Init {
    private static final System.Logger LOG = System.getLogger("io.mintmark");
    private static final int MAX_FENCES = 5;

    private final Records records;
    private final Store store;
    private final Clock clock;
    private final RandomGenerator random;

    public Init(Records records, Clock clock, RandomGenerator random) {
        this.records = records;
        this.store = records.store();
        this.clock = clock;
        this.random = random;
    }

    /** Makes the registry admit the configuration. If {@code above} is given, no later ID is dated at or before it. */
    public Description run(LeaseConfig config, @Nullable Instant above) throws StoreException {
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
    }

    /** Undoes a run that added the data centre. */
    public Description removeDatacenter(int datacenter) throws StoreException {
        Header header = records.state().header();
        if (header.datacenters().equals(List.of(datacenter))) {
            throw new RegistryException("it serves only data centre " + datacenter + ", so there is nothing to undo");
        }
        requireNeverLeased(header, datacenter);
        records.update(
                Header.KEY,
                stored -> RegistryReader.registry(stored, null)
                        .header()
                        .servingOnly(1 - datacenter)
                        .encode());
        requireNeverLeased(header, datacenter); // A box may have claimed in between.
        return records.describe();
    }

    RegistryState setUp(LeaseConfig config, long floorMillis) {
        return new RegistrySetup(config, floorMillis, clock, random).run(request -> request.sendTo(store));
    }

    /** Fences the registry if it needs that, and sleeps until it has settled. */
    public RegistryState awaitSettled(LeaseConfig config) throws StoreException {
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

    private void requireNeverLeased(Header header, int datacenter) throws StoreException {
        int count = Layout.parse(header.layout()).nodeIdsPerDatacenter();
        LeaseRecord.parseAll(store.list())
                .records()
                .subMap(datacenter * count, (datacenter + 1) * count)
                .forEach((nodeId, record) -> {
                    if (!record.isReserved()) {
                        throw new RegistryException(
                                "node id " + nodeId + " of data centre " + datacenter
                                        + " has been leased or backfilled here. If that "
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
}
