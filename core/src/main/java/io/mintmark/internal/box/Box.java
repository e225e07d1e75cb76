package io.mintmark;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.mintmark.clock.Clock;
import io.mintmark.keeper.Journal;
import io.mintmark.keeper.Keeper;
import io.mintmark.lease.Leases;
import io.mintmark.lease.RegistryState;
import io.mintmark.lease.Reply;
import io.mintmark.lease.Terms;
import io.mintmark.mint.Dispenser;
import io.mintmark.mint.Grant;
import io.mintmark.mint.Mint;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of one running box, wired together, and their life cycle. */
final class Box {
    private static final int SUSPICIOUSLY_MANY = 16;
    private static final long LONGEST_POLL_NANOS = MILLISECONDS.toNanos(50);

    // A full heap can keep a future from ever completing.
    private static final Duration LISTING_TIMEOUT = Duration.ofMinutes(1);
    private static final Map<String, Integer> OPEN_BY_REGISTRY = new ConcurrentHashMap<>();

    final Terms terms;
    final Dispenser dispenser;
    private final String registryName;
    // A store that the program made may learn where it is only once it has connected.
    private final @Nullable Store ownStore;
    private final Clock clock;
    private final Journal journal;
    private final Mint mint;
    private final Leases leases;
    private final Keeper keeper;
    private final AtomicBoolean closed = new AtomicBoolean();
    private @Nullable CompletableFuture<Registry.Nodes> census;
    private long censusNanos;

    private Box(Options options, Store store, boolean logsRejection) {
        terms = options.terms(store);
        registryName = options.registryName();
        ownStore = options.store;
        clock = options.clock;
        journal = new Journal(clock, options.alarmListeners);
        SecureRandom random = new SecureRandom();
        mint = new Mint(terms.layout(), clock, random.nextLong());
        leases = new Leases(terms, options.lanes, mint, clock, random, journal);
        keeper = new Keeper(leases, store, journal, rejection -> {
            if (logsRejection) {
                journal.error("cannot start on " + registryName + ": " + rejection);
            }
        });
        dispenser = new Dispenser(
                mint,
                terms.layout(),
                clock,
                options.maxClockStep.toMillis(),
                keeper,
                detail -> journal.alarm(Alarm.Kind.CLOCK_MOVED_BACK, detail));
    }

    /** A caller that waits for the box gets a rejection as an exception, and needs none in the log. */
    static Box start(Options options, boolean logsRejection) {
        Box box = new Box(options, options.openStore(), logsRejection);
        box.journal.log("Mintmark " + Mintmark.version() + " is leasing from " + box.registryName + " for data centre "
                + box.terms.datacenter() + "; layout " + box.terms.layout() + " ends at "
                + box.terms.layout().end());
        box.keeper.start();
        if (OPEN_BY_REGISTRY.merge(box.registryName, 1, Integer::sum) == SUSPICIOUSLY_MANY) {
            box.journal.warn(
                    SUSPICIOUSLY_MANY + " Mintmark instances are open on " + box.registryName + ", and each holds a "
                            + "node id until it is closed; open one for the whole application and share it, not one per call");
        }
        return box;
    }

    /** Waits for readiness, for at most {@code patience} and the time that the registry takes to settle. */
    void awaitReady(Duration patience) throws InterruptedException {
        long sinceNanos = clock.monotonicNanos();
        long settlingMillis = 0;
        Refusal logged = null;
        while (true) {
            Leases.View view = leases.view();
            Refusal refusal = dispenser.unreadiness();
            if (view.rejection() != null || closed.get()) {
                throw new RegistryException(
                        registryName + ": " + requireNonNullElse(view.rejection(), "closed before it was ready"),
                        view.cause());
            }
            // A folder grants all lanes in a moment. From a distant store, they take seconds.
            if (refusal == null && !view.held().isEmpty() && (view.attempted() || !terms.localStore())) {
                return;
            }
            if (refusal != null && view.attempted() && !refusal.equals(logged)) {
                journal.log("not ready: " + refusal.detail());
                logged = refusal;
            }
            if (view.registry() != null) {
                settlingMillis = Math.max(settlingMillis, view.registry().settledFloorMillis() - clock.wallMillis());
            }
            long waitedNanos = clock.monotonicNanos() - sinceNanos;
            if (refusal != null
                    && Duration.ofNanos(waitedNanos).minusMillis(settlingMillis).compareTo(patience) > 0) {
                throw new RegistryException(
                        registryName + ": gave up after " + NANOSECONDS.toSeconds(waitedNanos) + "s: "
                                + refusal.detail(),
                        view.cause());
            }
            NANOSECONDS.sleep(Math.min(1 + waitedNanos / 16, LONGEST_POLL_NANOS));
        }
    }

    Status status() {
        Leases.View view = leases.view();
        Instant mintUntil = view.held().stream()
                .map(grant -> Instant.ofEpochMilli(grant.untilMillis()))
                .max(Comparator.naturalOrder())
                .orElse(null);
        long remainingMillis = mintUntil == null ? 0 : Math.max(0, mintUntil.toEpochMilli() - clock.wallMillis());
        RegistryState registry = view.registry();
        long storeMillis = storeMillis();
        return new Status(
                dispenser.unreadiness(),
                terms.datacenter(),
                view.held().stream()
                        .filter(grant -> grant.untilMillis() >= storeMillis)
                        .map(Grant::nodeId)
                        .sorted()
                        .toList(),
                terms.holder(),
                registry == null ? null : registry.header().registryId(),
                mintUntil,
                Duration.ofMillis(remainingMillis),
                Duration.ofMillis(terms.leaseMillis()),
                leases.clockOffset(),
                ownStore == null ? registryName : ownStore.toString(),
                registry == null ? null : registry.era(view.checkedMillis()),
                registry == null ? null : registry.created(),
                registry == null ? null : registry.settlingAt(storeMillis));
    }

    synchronized CompletableFuture<Registry.Nodes> nodes(Duration maxAge) {
        long nowNanos = clock.monotonicNanos();
        Duration age = Duration.ofNanos(nowNanos - censusNanos);
        if (census == null || age.compareTo(census.isDone() ? maxAge : LISTING_TIMEOUT) >= 0) {
            censusNanos = nowNanos;
            // Not on the keeper's thread, which a caller's slow callback would keep from renewing.
            census = keeper.list().thenApplyAsync(this::count, Deadline.threads());
        }
        return census.copy();
    }

    private Registry.Nodes count(Reply reply) {
        if (reply instanceof Reply.Failure failure) {
            throw new RegistryException(failure.message(), failure.cause());
        }
        return Census.of(((Reply.Listing) reply).entries(), storeMillis(), terms.datacenter());
    }

    private long storeMillis() {
        return clock.wallMillis()
                - requireNonNullElse(leases.clockOffset(), Duration.ZERO).toMillis();
    }

    Totals totals() {
        return new Totals(
                dispenser.idCount(),
                Stream.of(Refusal.Reason.values())
                        .collect(Collectors.toUnmodifiableMap(reason -> reason, dispenser::refusalCount)),
                Stream.of(Alarm.Kind.values())
                        .collect(Collectors.toUnmodifiableMap(kind -> kind, journal::alarmCount)));
    }

    void close() {
        boolean first = !closed.getAndSet(true);
        mint.close(); // At once, for the keeper may be in a slow call.
        boolean released = keeper.close();
        if (first) {
            OPEN_BY_REGISTRY.computeIfPresent(registryName, (name, open) -> open == 1 ? null : open - 1);
            if (!released) {
                journal.warn(registryName + " did not answer in time; any lease of " + terms.holder()
                        + " will run out by itself");
            }
        }
    }
}
