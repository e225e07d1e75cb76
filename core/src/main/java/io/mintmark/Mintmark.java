package io.mintmark;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.mintmark.internal.box.Box;
import io.mintmark.internal.config.Options;
import io.mintmark.internal.mint.WaitPolicy;
import io.mintmark.store.RegistryUrl;
import io.mintmark.store.Store;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Mints strictly increasing IDs in this process, under a lease from a registry. Open one, share it between all threads,
 * and close it when the application ends.
 *
 * <pre>{@code
 * try (Mintmark ids = Mintmark.builder().registry("etcd://etcd-1:2379,etcd-2:2379").datacenter(0).open()) {
 *     long id = ids.nextId();
 * }
 * }</pre>
 */
public final class Mintmark implements IdSource, AutoCloseable {
    private final Box box;
    private final WaitPolicy waitPolicy;

    private Mintmark(Box box) {
        this.box = box;
        this.waitPolicy = box.waitPolicy;
    }

    /** The version of this library, or {@code unknown} if it does not run from its jar. */
    public static String version() {
        return requireNonNullElse(Mintmark.class.getPackage().getImplementationVersion(), "unknown");
    }

    public static Builder builder() {
        return new Builder(new Options());
    }

    /** {@inheritDoc} It allocates nothing, takes no lock and does no I/O. A thread that is interrupted waits for 20 ms at most, and is then refused, with its flag still set. */
    @Override
    public long nextId() {
        return waitPolicy.nextId();
    }

    /** {@inheritDoc} An interrupt ends it as it ends {@link #nextId}. */
    @Override
    public void nextIds(long[] into) {
        waitPolicy.nextIds(into);
    }

    /** {@inheritDoc} Here the future is already complete, unless the call has to wait. No thread is held for the wait. */
    @Override
    public CompletableFuture<Long> nextIdAsync() {
        return AsyncId.from(this);
    }

    /** The form of {@link #nextIds(long[])} that never blocks. Nothing is minted until the result is advanced. */
    public PendingIds beginIds(long[] into) {
        return waitPolicy.begin(into);
    }

    public Layout layout() {
        return box.config.layout();
    }

    /** Whether this box can mint and with what. It does not ask the registry. */
    public Status status() {
        return box.status();
    }

    public Totals totals() {
        return box.totals();
    }

    /**
     * Who holds the node ids of this box's data centre. All callers share one listing, or its failure with {@link
     * RegistryException}, until it is older than {@code maxAge}.
     */
    public CompletableFuture<Registry.Nodes> nodes(Duration maxAge) {
        return box.nodes(maxAge);
    }

    /**
     * Waits, however long it takes, until a box from {@link Builder#start} can mint.
     *
     * @throws RegistryException if waiting cannot help, or the box is closed
     */
    public void awaitReady() throws InterruptedException {
        box.awaitReady(ChronoUnit.FOREVER.getDuration());
    }

    /** Stops minting and releases the node ids. It waits at most 5 s for the registry; a lease runs out by itself. */
    @Override
    public void close() {
        box.close();
    }

    /**
     * Takes the options of {@code mintmark serve}, and its messages name them as the command line does. A wrong one
     * throws {@link IllegalArgumentException}. There is no default registry: call {@link #standalone} or {@link
     * #registry(String)}.
     */
    public static final class Builder {
        private final Options options;

        Builder(Options options) {
            this.options = options;
        }

        /** Says that no other machine, container or user mints these IDs, so a registry in the user's files will do. */
        public Builder standalone() {
            options.standalone = true;
            return this;
        }

        /**
         * Names the registry that all boxes of the data centre share. {@code file:PATH} is built in; {@code etcd:},
         * {@code jdbc:}, {@code zookeeper:} and {@code kubernetes:} each need the module of that name.
         */
        public Builder registry(String url) {
            options.url = new RegistryUrl(url.strip());
            options.store = null;
            return this;
        }

        /** Keeps the registry in a store of your own, which is closed with the box. */
        public Builder store(Store store) {
            options.store = requireNonNull(store);
            options.url = null;
            return this;
        }

        /** Which half of the node ids to lease from, 0 or 1. Only a file registry has a default, 0. */
        public Builder datacenter(int datacenter) {
            require(datacenter == 0 || datacenter == 1, "--datacenter " + datacenter, "0 or 1");
            options.datacenter = datacenter;
            return this;
        }

        /** Leases exactly this node id, and waits while another box has it. By default any free one is leased. */
        public Builder nodeId(int nodeId) {
            options.nodeId = nodeId;
            return this;
        }

        /** How many node ids to lease, from 1 (the default) to 64. Each adds a sequence to every millisecond. */
        public Builder lanes(int lanes) {
            require(lanes >= 1 && lanes <= Options.MAX_LANES, "--lanes " + lanes, "1 to " + Options.MAX_LANES);
            options.lanes = lanes;
            return this;
        }

        /** The layout, {@link Layout#DEFAULT} unless set. A registry keeps its first layout for ever. */
        public Builder layout(Layout layout) {
            layout.requireMintable();
            options.layout = layout;
            return this;
        }

        /** The length of a lease, from 6 s to 1 h, 30 s by default. An outage of two thirds of it has no effect. */
        public Builder lease(Duration lease) {
            require(within(lease, Options.MIN_LEASE, Options.MAX_LEASE), "--lease " + text(lease), "6s to 1h");
            options.lease = lease;
            return this;
        }

        /** The largest step back of the clock that is waited out and not refused, up to 10 s, 5 ms by default. */
        public Builder maxClockStep(Duration step) {
            require(
                    within(step, Duration.ZERO, Options.MAX_CLOCK_STEP),
                    "--max-clock-step " + text(step),
                    "0ms to 10s");
            options.maxClockStep = step;
            return this;
        }

        /**
         * Lets the box create the registry if the store has none. Otherwise it waits for {@link Registry#init}, so that a
         * mistyped URL does not become a second registry. A file registry, {@link #store} and {@link #assumeNew} imply it.
         */
        public Builder create(boolean create) {
            options.create = create;
            return this;
        }

        /**
         * Says that an empty store is new and not wiped, so that a pinned node id and further lanes need not wait for
         * the registry to settle. Left on, it gives up the protection against a wipe.
         */
        public Builder assumeNew(boolean assumeNew) {
            options.assumeNew = assumeNew;
            return this;
        }

        /** Adds a listener for alarms, which are also logged. It is called on a thread of its own. If it throws, the others still hear. */
        public Builder onAlarm(Consumer<Alarm> listener) {
            options.alarmListeners.add(requireNonNull(listener));
            return this;
        }

        /**
         * Returns a box that can mint. It waits for at most two leases, and for the registry to settle. Except on a file
         * registry, lanes beyond the first are claimed in the background.
         *
         * @throws RegistryException if the registry does not admit the box, or the time is up
         */
        public Mintmark open() {
            Box box = Box.start(options, version(), false);
            try {
                box.awaitReady(options.lease.multipliedBy(2));
                return new Mintmark(box);
            } catch (InterruptedException e) {
                box.close();
                Thread.currentThread().interrupt();
                throw new RegistryException("interrupted while waiting for a lease", e);
            } catch (RegistryException e) {
                box.close();
                throw e;
            }
        }

        /** Returns at once with a box that refuses until it has a lease. If the registry does not admit it, the
         * cause is logged and is in every refusal. See {@link Mintmark#awaitReady}. */
        public Mintmark start() {
            return new Mintmark(Box.start(options, version(), true));
        }

        /** Returns the registry itself, to prepare or inspect it. No node id is leased. */
        public Registry openRegistry() {
            return new Registry(options);
        }

        private static boolean within(Duration value, Duration least, Duration most) {
            return value.compareTo(least) >= 0 && value.compareTo(most) <= 0;
        }

        private static String text(Duration duration) {
            return duration.toString().substring(2).toLowerCase(Locale.ROOT);
        }

        private static void require(boolean inRange, String option, String range) {
            if (!inRange) {
                throw new IllegalArgumentException(option + " is out of range; use " + range);
            }
        }
    }
}
