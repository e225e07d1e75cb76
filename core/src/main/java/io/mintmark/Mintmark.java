package io.mintmark;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.mintmark.internal.box.AsyncId;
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
import java.util.function.UnaryOperator;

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

    /** Returns a builder with the default options and no registry. */
    public static Builder builder() {
        return new Builder(new Options());
    }

    /**
     * Returns a new ID, larger than every ID that this box has returned before. Unless it has to wait, it
     * allocates nothing, takes no lock and does no I/O. It waits:
     *
     * <ul>
     * <li>for the next millisecond, if all IDs of this one are taken;
     * <li>for the clock to catch up, if it has stepped back by at most {@link Builder#maxClockStep};
     * <li>up to 1 s for a renewal, if the lease has run out and the registry is not known to be failing.
     * </ul>
     *
     * <p>All waits together end after 5 s plus {@code maxClockStep}. An interrupted thread stops waiting after 20
     * ms: it is refused as {@code overloaded}, and its interrupt flag stays set.
     *
     * @throws IdUnavailableException if no ID can be had safely in that time, or the box is closed
     */
    @Override
    public long nextId() {
        return waitPolicy.nextId();
    }

    /**
     * {@inheritDoc}
     *
     * <p>It waits, and handles an interrupt, as {@link #nextId} does. The time limit starts again whenever it gets
     * a part of the batch, so a large batch can take longer. IDs of other threads may fall between the parts.
     */
    @Override
    public void nextIds(long[] into) {
        waitPolicy.nextIds(into);
    }

    /** {@inheritDoc} Here the future is already complete, unless the call has to wait. No thread is held for the wait. */
    @Override
    public CompletableFuture<Long> nextIdAsync() {
        return AsyncId.from(waitPolicy);
    }

    /**
     * The form of {@link #nextIds(long[])} that never blocks. Nothing is minted until the result is advanced. Do
     * not touch the array until the batch is complete.
     */
    public PendingIds beginIds(long[] into) {
        return waitPolicy.begin(into);
    }

    /** The layout of the IDs that this box mints. Use it to decode them. */
    public Layout layout() {
        return box.config.layout();
    }

    /**
     * Whether this box can mint, and with what. It does not wait or ask the registry, and works after {@link
     * #close}.
     */
    public Status status() {
        return box.status();
    }

    /**
     * What this box has done since it was opened. It does not wait. While others mint, the count of IDs may be a
     * little low.
     */
    public Totals totals() {
        return box.totals();
    }

    /**
     * Who holds the node ids of this box's data centre. It returns at once, and the future completes on a thread
     * of Mintmark's. All callers share one listing, or its failure with {@link RegistryException}, until it is
     * older than {@code maxAge}.
     */
    public CompletableFuture<Registry.Nodes> nodes(Duration maxAge) {
        return box.nodes(maxAge);
    }

    /**
     * Waits, however long it takes, until a box from {@link Builder#start} can mint.
     *
     * @throws RegistryException if waiting cannot help, or the box is closed
     * @throws InterruptedException if the thread is interrupted; the box stays open
     */
    public void awaitReady() throws InterruptedException {
        box.awaitReady(ChronoUnit.FOREVER.getDuration());
    }

    /**
     * Stops minting at once, releases the node ids and closes the store. From then on every call for IDs is
     * refused, also one that is waiting. Any thread may call this, more than once.
     *
     * <p>It waits at most 5 s for the registry; after that the leases run out by themselves. An interrupt does not
     * shorten the wait, and the interrupt flag stays set.
     */
    @Override
    public void close() {
        box.close();
    }

    /**
     * Takes the options of {@code mintmark serve}. A wrong one throws {@link InvalidOptionException}: at once, or
     * when the box is opened if it conflicts with another. There is no default registry: call {@link #standalone},
     * {@link #registry(String)} or {@link #store}. A builder is for one thread.
     */
    public static final class Builder {
        private final Options options;

        Builder(Options options) {
            this.options = options;
        }

        /**
         * Sets how errors, refusals and alarms spell an option. The function gets a name such as {@code node-id}. By
         * default it adds {@code --}, as on the command line. Call this before the other methods.
         */
        public Builder optionNames(UnaryOperator<String> names) {
            options.names = requireNonNull(names);
            return this;
        }

        /** Says that no other machine, container or user mints these IDs, so a registry in the user's files will do. */
        public Builder standalone() {
            options.standalone = true;
            return this;
        }

        /**
         * Names the registry that all boxes of the data centre share. {@code file:PATH} is built in; {@code etcd:},
         * {@code jdbc:}, {@code zookeeper:}, {@code kubernetes:}, {@code redis:} and {@code mongodb:} each need the
         * module of that name.
         */
        public Builder registry(String url) {
            options.url = new RegistryUrl(url.strip());
            options.store = null;
            return this;
        }

        /**
         * Keeps the registry in a store of your own, in place of a URL. The box or the {@link Registry} that is opened
         * on it owns the store and closes it, so give each its own. A box that fails to start closes it too. After an
         * {@link InvalidOptionException} it is still yours. Messages name it by its {@code toString}, which must hold
         * no secret.
         */
        public Builder store(Store store) {
            options.store = requireNonNull(store);
            options.url = null;
            return this;
        }

        /** Which half of the node ids to lease from, 0 or 1. Only a file registry has a default, 0. */
        public Builder datacenter(int datacenter) {
            require(datacenter == 0 || datacenter == 1, "datacenter", datacenter, "0 or 1");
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
            require(lanes >= 1 && lanes <= Options.MAX_LANES, "lanes", lanes, "1 to " + Options.MAX_LANES);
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
            require(within(lease, Options.MIN_LEASE, Options.MAX_LEASE), "lease", text(lease), "6s to 1h");
            options.lease = lease;
            return this;
        }

        /** The largest step back of the clock that is waited out and not refused, up to 10 s, 5 ms by default. */
        public Builder maxClockStep(Duration step) {
            require(within(step, Duration.ZERO, Options.MAX_CLOCK_STEP), "max-clock-step", text(step), "0ms to 10s");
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

        /**
         * Adds a listener for alarms, which are also logged. All listeners are called in turn on one thread of the
         * box, which does no other work, so a slow one delays only later alarms. If one throws, the others are still
         * called.
         */
        public Builder onAlarm(Consumer<Alarm> listener) {
            options.alarmListeners.add(requireNonNull(listener));
            return this;
        }

        /**
         * Returns a box that can mint, with two daemon threads that end when you close it. It waits for at most two
         * leases, plus the time that the registry takes to settle. Except on a file registry, lanes beyond the first
         * are claimed in the background.
         *
         * @throws InvalidOptionException if options are missing or conflict
         * @throws RegistryException if the registry does not admit the box, the time is up, or the thread is
         *     interrupted. The box is then closed, and an interrupt flag stays set.
         */
        public Mintmark open() {
            Box box = Box.start(options, version(), cause -> {});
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

        /**
         * Returns at once with a box that refuses until it has a lease. If the registry does not admit it, the cause
         * is logged and is in every refusal. See {@link Mintmark#awaitReady}.
         *
         * @throws InvalidOptionException if options are missing or conflict
         */
        public Mintmark start() {
            return new Mintmark(Box.start(options, version(), null));
        }

        /**
         * As {@link #start()}, with a listener for when the box stops for good: the registry rejects it, or it finds a
         * bug in itself. The cause then goes to the listener, on the box's own thread, and not to the log.
         */
        public Mintmark start(Consumer<String> onFatalError) {
            return new Mintmark(Box.start(options, version(), requireNonNull(onFatalError)));
        }

        /**
         * Returns the registry itself, to prepare or inspect it. This does not call the store, and no node id is
         * leased. Close the result.
         *
         * @throws InvalidOptionException if no registry is named, or its URL is wrong
         */
        public Registry openRegistry() {
            return new Registry(options);
        }

        private static boolean within(Duration value, Duration least, Duration most) {
            return value.compareTo(least) >= 0 && value.compareTo(most) <= 0;
        }

        private static String text(Duration duration) {
            return duration.toString().substring(2).toLowerCase(Locale.ROOT);
        }

        private void require(boolean inRange, String option, Object value, String range) {
            if (!inRange) {
                throw new InvalidOptionException(
                        option, options.names.apply(option) + " " + value + " is out of range; use " + range);
            }
        }
    }
}
