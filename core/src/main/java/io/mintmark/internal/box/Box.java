package io.mintmark.internal.box;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.mintmark.Alarm;
import io.mintmark.Refusal;
import io.mintmark.Registry;
import io.mintmark.RegistryException;
import io.mintmark.Status;
import io.mintmark.Totals;
import io.mintmark.internal.admin.RegistryReader;
import io.mintmark.internal.clock.Clock;
import io.mintmark.internal.config.Options;
import io.mintmark.internal.lease.LeaseConfig;
import io.mintmark.internal.lease.Leases;
import io.mintmark.internal.lease.RegistryState;
import io.mintmark.internal.lease.Reply;
import io.mintmark.internal.mint.Grant;
import io.mintmark.internal.mint.Mint;
import io.mintmark.internal.mint.WaitPolicy;
import io.mintmark.internal.result.Results;
import io.mintmark.store.Deadline;
import io.mintmark.store.Store;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of one running box, wired together, and their life cycle. */
public final class Box {
    private static final int SUSPICIOUSLY_MANY = 16;
    private static final long MAX_POLL_NANOS = MILLISECONDS.toNanos(50);

    // A full heap can keep a future from ever completing.
    private static final Duration LISTING_TIMEOUT = Duration.ofMinutes(1);
    private static final Map<String, Integer> OPEN_BY_REGISTRY = new ConcurrentHashMap<>();

    public final LeaseConfig config;
    public final WaitPolicy waitPolicy;
    private final String registryName;
    // A store that the program made may learn where it is only once it has connected.
    private final @Nullable Store ownStore;
    private final Clock clock;
    private final EventLog events;
    private final Mint mint;
    private final Leases leases;
    private final LeaseRenewer renewer;
    private final AtomicBoolean closed = new AtomicBoolean();
    private @Nullable CompletableFuture<Registry.Nodes> listing;
    private long listedNanos;

    private Box(Options options, Store store, @Nullable Consumer<String> onFatalError) {
        config = options.leaseConfig(store);
        registryName = options.registryName();
        ownStore = options.store;
        clock = options.clock;
        events = new EventLog(clock, options.alarmListeners);
        SecureRandom random = new SecureRandom();
        mint = new Mint(config.layout(), clock, random.nextLong());
        leases = new Leases(config, options.lanes, mint, clock, random, events);
        renewer = new LeaseRenewer(
                leases,
                store,
                events,
                onFatalError != null
                        ? onFatalError
                        : cause -> events.error("cannot mint with " + registryName + ": " + cause));
        waitPolicy = new WaitPolicy(
                mint,
                config.layout(),
                clock,
                options.maxClockStep.toMillis(),
                options.names.apply("max-clock-step"),
                renewer,
                detail -> events.alarm(Alarm.Kind.CLOCK_MOVED_BACK, detail));
    }

    /** Why the box has stopped for good goes to {@code onFatalError} or, if that is null, to the log. */
    public static Box start(Options options, String version, @Nullable Consumer<String> onFatalError) {
        Box box = new Box(options, options.openStore(), onFatalError);
        box.events.log("Mintmark " + version + " is leasing from " + box.registryName + " for data centre "
                + box.config.datacenter() + "; layout " + box.config.layout() + " ends at "
                + box.config.layout().end());
        box.renewer.start();
        if (OPEN_BY_REGISTRY.merge(box.registryName, 1, Integer::sum) == SUSPICIOUSLY_MANY) {
            box.events.warn(
                    SUSPICIOUSLY_MANY + " Mintmark instances are open on " + box.registryName + ", and each holds a "
                            + "node id until it is closed; open one for the whole application and share it, not one per call");
        }
        return box;
    }

    /** Waits for readiness, for at most {@code timeout} and the time that the registry takes to settle. */
    public void awaitReady(Duration timeout) throws InterruptedException {
        long sinceNanos = clock.monotonicNanos();
        long settlingMillis = 0;
        Refusal logged = null;
        while (true) {
            Leases.View view = leases.view();
            Refusal refusal = waitPolicy.notReadyReason();
            if (view.fatalError() != null || closed.get()) {
                throw new RegistryException(
                        registryName + ": " + requireNonNullElse(view.fatalError(), "closed before it was ready"),
                        view.cause());
            }
            // A folder grants all lanes in a moment. From a distant store, they take seconds.
            if (refusal == null && !view.held().isEmpty() && (view.attempted() || !config.localStore())) {
                return;
            }
            if (refusal != null && view.attempted() && !refusal.equals(logged)) {
                events.log("not ready: " + refusal.detail());
                logged = refusal;
            }
            if (view.registry() != null) {
                settlingMillis = Math.max(settlingMillis, view.registry().settledFloorMillis() - clock.wallMillis());
            }
            long waitedNanos = clock.monotonicNanos() - sinceNanos;
            if (refusal != null
                    && Duration.ofNanos(waitedNanos).minusMillis(settlingMillis).compareTo(timeout) > 0) {
                throw new RegistryException(
                        registryName + ": gave up after " + NANOSECONDS.toSeconds(waitedNanos) + "s: "
                                + refusal.detail(),
                        view.cause());
            }
            NANOSECONDS.sleep(Math.min(1 + waitedNanos / 16, MAX_POLL_NANOS));
        }
    }

    public Status status() {
        Leases.View view = leases.view();
        Instant mintUntil = view.held().stream()
                .map(grant -> Instant.ofEpochMilli(grant.untilMillis()))
                .max(Comparator.naturalOrder())
                .orElse(null);
        long remainingMillis = mintUntil == null ? 0 : Math.max(0, mintUntil.toEpochMilli() - clock.wallMillis());
        RegistryState registry = view.registry();
        long storeMillis = storeMillis();
        return new Status(new Results.Status(
                waitPolicy.notReadyReason(),
                config.datacenter(),
                view.held().stream()
                        .filter(grant -> grant.untilMillis() >= storeMillis)
                        .map(Grant::nodeId)
                        .sorted()
                        .toList(),
                config.holder(),
                registry == null ? null : registry.header().registryId(),
                mintUntil,
                Duration.ofMillis(remainingMillis),
                Duration.ofMillis(config.leaseMillis()),
                leases.clockOffset(),
                ownStore == null ? registryName : ownStore.toString(),
                registry == null ? null : registry.era(view.checkedMillis()),
                registry == null ? null : registry.created(),
                registry == null ? null : registry.settlingAt(storeMillis)));
    }

    public synchronized CompletableFuture<Registry.Nodes> nodes(Duration maxAge) {
        long nowNanos = clock.monotonicNanos();
        Duration age = Duration.ofNanos(nowNanos - listedNanos);
        if (listing == null || age.compareTo(listing.isDone() ? maxAge : LISTING_TIMEOUT) >= 0) {
            listedNanos = nowNanos;
            // Not on the renewer's thread, which a caller's slow callback would keep from renewing.
            listing = renewer.list().thenApplyAsync(this::count, Deadline.threads());
        }
        return listing.copy();
    }

    private Registry.Nodes count(Reply reply) {
        if (reply instanceof Reply.Failure failure) {
            throw new RegistryException(failure.message(), failure.cause());
        }
        return RegistryReader.of(((Reply.Listing) reply).entries(), storeMillis(), config.datacenter());
    }

    private long storeMillis() {
        return clock.wallMillis()
                - requireNonNullElse(leases.clockOffset(), Duration.ZERO).toMillis();
    }

    public Totals totals() {
        return new Totals(new Results.Totals(
                waitPolicy.idCount(),
                Stream.of(Refusal.Reason.values())
                        .collect(Collectors.toUnmodifiableMap(reason -> reason, waitPolicy::refusalCount)),
                Stream.of(Alarm.Kind.values())
                        .collect(Collectors.toUnmodifiableMap(kind -> kind, events::alarmCount))));
    }

    public void close() {
        boolean first = !closed.getAndSet(true);
        mint.close(); // At once, for the renewer may be in a slow call.
        boolean released = renewer.close();
        if (first) {
            OPEN_BY_REGISTRY.computeIfPresent(registryName, (name, open) -> open == 1 ? null : open - 1);
            if (!released) {
                events.warn(registryName + " did not answer in time; any lease of " + config.holder()
                        + " will run out by itself");
            }
        }
    }
}
