package io.mintmark;

import io.mintmark.internal.admin.BackfillSetup;
import io.mintmark.internal.admin.Init;
import io.mintmark.internal.admin.Move;
import io.mintmark.internal.admin.Pasts;
import io.mintmark.internal.admin.Records;
import io.mintmark.internal.admin.RegistryReader;
import io.mintmark.internal.admin.Repairs;
import io.mintmark.internal.admin.Reservations;
import io.mintmark.internal.admin.StoreChecks;
import io.mintmark.internal.config.Options;
import io.mintmark.internal.lease.Fence;
import io.mintmark.internal.lease.Header;
import io.mintmark.internal.lease.LeaseConfig;
import io.mintmark.internal.lease.RegistryState;
import io.mintmark.internal.result.Results;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Prepares, inspects, repairs and moves a registry. Use it from one thread at a time.
 *
 * <p>Its methods call the store and wait for the answers, each of which takes a few seconds at most. They
 * throw {@link RegistryException} if the store fails or the registry rejects the request, and do not retry a
 * failed call. An interrupt may fail a call in the same way. After a failure a change may be partly made; it
 * is safe to call again.
 */
public final class Registry implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger("io.mintmark");

    /** What a registry is for. */
    public static final class Description {
        private final Results.Description fields;

        /** Not API: only Mintmark makes one. */
        public Description(Results.Description fields) {
            this.fields = fields;
        }

        /** Its random name. */
        public String id() {
            return fields.id();
        }

        /** The one layout that its boxes mint. */
        public Layout layout() {
            return fields.layout();
        }

        /** The data centres that it serves. */
        public List<Integer> datacenters() {
            return fields.datacenters();
        }

        /** The longest lease that it allows. */
        public Duration longestLease() {
            return fields.longestLease();
        }

        /** No box mints at or before this time. */
        public Instant notBefore() {
            return fields.notBefore();
        }

        /** Why it is settling and until when, or null if it is not. */
        public @Nullable Settling settling() {
            return fields.settling();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Description that && fields.equals(that.fields);
        }

        @Override
        public int hashCode() {
            return fields.hashCode();
        }

        @Override
        public String toString() {
            return fields.toString();
        }
    }

    /** A node id that cannot be claimed now. */
    public static final class Node {
        private final Results.Node fields;

        /** Not API: only Mintmark makes one. */
        public Node(Results.Node fields) {
            this.fields = fields;
        }

        /** The whole node field, data centre included. */
        public int nodeId() {
            return fields.nodeId();
        }

        /** The data centre that owns it. */
        public int datacenter() {
            return fields.datacenter();
        }

        /** The box that leases it, or null if it is reserved, or was released with a last millisecond that is still to come. */
        public @Nullable String holder() {
            return fields.holder();
        }

        /** The last millisecond that has been granted with it. */
        public Instant mintUntil() {
            return fields.mintUntil();
        }

        /** Whether it is kept for another generator. */
        public boolean reserved() {
            return fields.reserved();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Node that && fields.equals(that.fields);
        }

        @Override
        public int hashCode() {
            return fields.hashCode();
        }

        @Override
        public String toString() {
            return fields.toString();
        }
    }

    /** The node ids of a registry, by the store's clock. */
    public static final class Nodes {
        private final Results.Nodes fields;

        /** Not API: only Mintmark makes one. */
        public Nodes(Results.Nodes fields) {
            this.fields = fields;
        }

        /** The registry that they belong to. */
        public Description registry() {
            return fields.registry();
        }

        /** The node ids that cannot be claimed now, in ascending order. */
        public List<Node> inUse() {
            return fields.inUse();
        }

        /** How many can be claimed, for each data centre that the registry serves. */
        public SortedMap<Integer, Integer> free() {
            return fields.free();
        }

        /** The node ids whose records cannot be read. */
        public List<Integer> corrupt() {
            return fields.corrupt();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Nodes that && fields.equals(that.fields);
        }

        @Override
        public int hashCode() {
            return fields.hashCode();
        }

        @Override
        public String toString() {
            return fields.toString();
        }
    }

    /** One check of a store. If it does not hold, the detail names the remedy. */
    public static final class Check {
        private record Fields(String name, boolean holds, String detail) {}

        private final Fields fields;

        public Check(String name, boolean holds, String detail) {
            fields = new Fields(name, holds, detail);
        }

        /** What was checked. */
        public String name() {
            return fields.name();
        }

        /** Whether the check passed. */
        public boolean holds() {
            return fields.holds();
        }

        /** What was found and, if the check failed, how to fix it. */
        public String detail() {
            return fields.detail();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Check that && fields.equals(that.fields);
        }

        @Override
        public int hashCode() {
            return fields.hashCode();
        }

        @Override
        public String toString() {
            return fields.toString().replaceFirst("Fields", "Check");
        }
    }

    /** A record that no box can use, and what fixing it risks. */
    public static final class Damage {
        private final Results.Damage fields;

        /** Not API: only Mintmark makes one. */
        public Damage(Results.Damage fields) {
            this.fields = fields;
        }

        /** The record's key in the store. */
        public String key() {
            return fields.key();
        }

        /** What is wrong with it. */
        public String problem() {
            return fields.problem();
        }

        /** What can go wrong if it is repaired. */
        public String risk() {
            return fields.risk();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Damage that && fields.equals(that.fields);
        }

        @Override
        public int hashCode() {
            return fields.hashCode();
        }

        @Override
        public String toString() {
            return fields.toString();
        }
    }

    /** How far a move has come. */
    public static final class Moved {
        private final Results.Moved fields;

        /** Not API: only Mintmark makes one. */
        public Moved(Results.Moved fields) {
            this.fields = fields;
        }

        /** How many node ids the new store has. */
        public int moved() {
            return fields.moved();
        }

        /** How many the old store has. */
        public int left() {
            return fields.left();
        }

        /** The boxes that lease from the old store. */
        public List<String> holders() {
            return fields.holders();
        }

        /** Whether the old store is closed for good. */
        public boolean finished() {
            return fields.finished();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Moved that && fields.equals(that.fields);
        }

        @Override
        public int hashCode() {
            return fields.hashCode();
        }

        @Override
        public String toString() {
            return fields.toString();
        }
    }

    private final Options options;
    private final Store store;
    private final Records records;
    private final SecureRandom random = new SecureRandom();
    private final Init init;

    Registry(Options options) {
        this.options = options;
        this.store = options.openStore();
        this.records = new Records(store);
        this.init = new Init(records, options.clock, random);
    }

    /**
     * Makes the registry admit boxes with the builder's layout, data centre and lease. It takes nothing away, so it is
     * safe to run twice.
     */
    public Description init() {
        return init(null);
    }

    /**
     * Does what {@link #init} does, and keeps every later ID above this one. It fails while boxes hold leases, and
     * if the layout does not get there within a lease.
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
        return call(() -> store.read(Header.KEY) == null) ? null : call(records::describe);
    }

    /** The registry's present era, to compare with that of a box's {@link Status}. */
    public Era era() {
        return call(() -> {
            long beforeMillis = store.clockMillis();
            return records.state().era(beforeMillis);
        });
    }

    /**
     * Undoes an {@link #init} that added the builder's data centre. It fails if a box of that data centre has had
     * a lease.
     */
    public Description removeDatacenter() {
        int datacenter = options.leaseConfig(store).datacenter();
        return call(() -> init.removeDatacenter(datacenter));
    }

    /**
     * Keeps node ids from being leased, while another generator uses them. If a box holds one of them, it fails,
     * and none is reserved.
     *
     * @throws IllegalArgumentException if the layout lacks one of them
     */
    public Description reserve(List<Integer> nodeIds) {
        return call(() -> {
            new Reservations(records, records.state().header(), random).reserve(nodeIds);
            return records.describe();
        });
    }

    /** Undoes {@link #reserve}. The node ids are free a lease later, in case the other generator's clock was ahead. */
    public Description unreserve(List<Integer> nodeIds) {
        return call(() -> {
            new Reservations(records, records.state().header(), random).undo(nodeIds);
            return records.describe();
        });
    }

    /**
     * Begins a backfill of rows that are older than the registry. The registry knows its birth if {@link #init} made it,
     * or it began as a file registry; for any other, use {@link #backfill(Instant, boolean)}.
     */
    public Backfill backfill() {
        return backfill(null, false);
    }

    /**
     * Begins a backfill, and so uses up the past of one node id. It waits until a registry that was just created has
     * settled. The layout is the registry's, and so is the data centre if it serves only one.
     *
     * @param before your word that no box of the data centre had ever run before this time, which then becomes a floor
     *     for all boxes; or null for the registry's birth
     * @param ignoreAbove your word that the IDs up to the bound of {@link #initAbove} never meet those of this backfill
     * @throws InvalidOptionException if {@code before} is needed, or the registry shows that it is wrong
     */
    public Backfill backfill(@Nullable Instant before, boolean ignoreAbove) {
        Pasts.Past past = call(() -> new BackfillSetup(records, init, options, random).run(before, ignoreAbove));
        return new Backfill(
                past,
                random.nextLong(),
                () -> call(() -> {
                    new Pasts(records, random).giveBack(past);
                    return past;
                }));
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
     * to stop at any point. It waits until this registry has settled; an interrupt ends that wait. The
     * target stays open.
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
            return new Move(records, target.records, init.awaitSettled(config), config, random).run(finish);
        });
    }

    /** Closes the store. */
    @Override
    public void close() {
        store.close();
    }

    private Description init(@Nullable Instant above) {
        LeaseConfig config = options.leaseConfig(store);
        return call(() -> init.run(config, above));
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
