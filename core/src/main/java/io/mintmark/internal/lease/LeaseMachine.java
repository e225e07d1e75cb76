package io.mintmark.internal.lease;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.mintmark.Alarm.Kind;
import io.mintmark.Refusal;
import io.mintmark.Refusal.Reason;
import io.mintmark.RegistryException;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The order in which a box talks to its registry. It works in rounds, and rests between them:
 *
 * <pre>
 * 1. Read the store's clock, and renew the running grants that are due.
 * 2. Take a {@link Snapshot} of the registry, and grant what was written before.
 * 3. Make the first of these that is needed, and go back to 2: a repair by the {@link Fencer};
 *    the other writes that are due; claims.
 * </pre>
 */
final class LeaseMachine {
    private static final long RETRY_MILLIS = 250;
    private static final long POLL_MILLIS = 1000;
    private static final long MAX_JITTER_MILLIS = 50;
    private static final int MAX_SNAPSHOTS = 10;

    /** Between rounds, the renewer has time for other calls. */
    private static final long MIN_REST_MILLIS = 10;

    /** A failed round. If it is {@code permanent}, somebody has to fix something. */
    record FailedRound(
            Refusal refusal, boolean permanent, @Nullable Throwable cause) {
        FailedRound(Reason reason, String detail) {
            this(new Refusal(reason, detail), false, null);
        }
    }

    final Fencer fencer;
    final Lanes lanes;

    /** Why the last round left the box short, or null if it did not. */
    @Nullable
    FailedRound lastFailure;

    /** Whether any round has ended with all that the box can get. */
    boolean attempted;

    /** A time on the store's clock after which the known fence was still there. */
    long checkedMillis;

    long nextRoundNanos;

    private final Context context;
    private final LeaseConfig config;
    private final int laneCount;
    private ClockGate gate = ClockGate.UNSET;
    private long lastStoreMillis;
    private long roundStartNanos;
    private int snapshotCount;
    private boolean claimedInRound;

    LeaseMachine(Context context, int laneCount) {
        this.context = context;
        this.config = context.config;
        this.laneCount = laneCount;
        this.fencer = new Fencer(context, false);
        this.lanes = new Lanes(context, fencer, this::gateIsOpen);
        this.nextRoundNanos = context.now().monotonicNanos();
    }

    /** Begins a round if one is due or, for a caller who is waiting, if the clock has passed a grant. */
    void tick(boolean urgent) {
        Now now = context.now();
        boolean overtaken = urgent
                && lastFailure == null
                && lanes.grants().stream().anyMatch(grant -> now.wallMillis() > grant.untilMillis());
        if (overtaken || now.monotonicNanos() - nextRoundNanos >= 0) {
            roundStartNanos = now.monotonicNanos();
            snapshotCount = 0;
            claimedInRound = false;
            lanes.matching(lease -> true).forEach(lease -> lease.renewedInRound = false);
            context.store.clock(this::renew);
        }
    }

    void onFailure(Reply.Failure failure) {
        if (lanes.everGranted()) {
            context.raise(Kind.RENEWAL_FAILING, failure.message());
        }
        retryAfter(failure);
    }

    void retryAfter(Reply.Failure failure) {
        boolean permanent = failure.permanent();
        String detail = permanent ? failure.message() : "waiting for the registry: " + failure.message();
        end(
                new FailedRound(new Refusal(Reason.NO_LEASE, detail), permanent, failure.cause()),
                permanent ? POLL_MILLIS : RETRY_MILLIS);
    }

    private void renew(ClockReading clock) {
        if (!passesGate(clock)) {
            return;
        }
        if (lanes.matching(lease -> lease.written).isEmpty()) {
            List<HeldLease> due =
                    lanes.matching(lease -> lease.canRenewWithoutSnapshot(clock) && lease.isDue(clock.now()));
            lanes.write(due.iterator(), new Lanes.Pass(clock, null), this::takeSnapshot);
        } else {
            takeSnapshot(); // The last round failed part of the way, and its writes still wait for one.
        }
    }

    private void takeSnapshot() {
        if (snapshotCount++ < MAX_SNAPSHOTS + laneCount - 1) {
            Snapshot.take(
                    context.store,
                    this::onSnapshot,
                    config.mayCreate() || fencer.known() != null ? null : this::onNoRegistry);
        } else {
            rest(1 + context.random.nextLong(MAX_JITTER_MILLIS)); // Other boxes keep winning.
        }
    }

    private void onNoRegistry() {
        waitFor("there is no registry here; check the URL or, for a new fleet, create one with: "
                + "mintmark init --datacenter " + config.datacenter() + " (or start a box with "
                + config.nameOf("create") + ")");
    }

    private void onSnapshot(Snapshot snapshot) {
        ClockReading clock = snapshot.clock();
        Fence current = fencer.isCurrent(snapshot) ? snapshot.fence() : null;
        if (!fencer.hasKnownHeader(snapshot)) {
            lanes.matching(lease -> lease.grant == null).forEach(lanes::abandon); // It may no longer admit the claim.
        }
        lanes.confirm(current, clock);
        long beforeSnapshotMillis = lastStoreMillis;
        if (!passesGate(clock) || fencer.repair(snapshot, this::takeSnapshot)) {
            return;
        }
        checkedMillis = current == null ? checkedMillis : beforeSnapshotMillis;
        RegistryState registry = current == null ? null : fencer.known();
        if (registry != null) {
            reviewSpareId(registry);
        }
        List<HeldLease> due = lanes.matching(lease -> lease.isDue(clock.now()));
        due.removeIf(lease -> lanes.abandonIfUnsafe(lease, current, clock));
        Lanes.Pass pass = new Lanes.Pass(clock, snapshot.era().isEmpty() ? null : current);
        if (!due.isEmpty()) {
            lanes.write(due.iterator(), pass, this::takeSnapshot);
        } else if (registry == null) {
            waitFor("the registry has to be fenced, and " + clock.describeSkew());
        } else {
            lanes.release(() -> claim(registry, pass));
        }
    }

    /** A spare id lasts as long as the registry settles, and until the box has another. */
    private void reviewSpareId(RegistryState registry) {
        for (HeldLease spare : lanes.matching(HeldLease::isTemporary)) {
            if (!lanes.matching(lease -> lease.grant != null && !lease.isTemporary())
                    .isEmpty()) {
                lanes.abandon(spare);
            } else if (isSettling(registry)) {
                spare.limitMillis = registry.spareLimitMillis();
            }
        }
    }

    private void claim(RegistryState registry, Lanes.Pass pass) {
        boolean settling = isSettling(registry);
        int held = lanes.matching(lease -> settling || !lease.isTemporary()).size();
        if (held >= (settling ? 1 : laneCount)) {
            succeed();
        } else if (settling && config.pinnedNodeId() != null) {
            waitUntilSettled(registry, "node id " + config.pinnedNodeId());
        } else if (held > 0 && claimedInRound && roundMillis() > config.renewalMillis()) {
            rest(MIN_REST_MILLIS); // The lanes that the box has are due again, and come first.
        } else {
            registry.header().requireAdmits(config);
            claimedInRound = true;
            // The first lane alone, so that the box mints while it claims the others.
            int wanted = held == 0 ? 1 : laneCount - held;
            context.store.list(listing -> claim(registry, pass, settling, wanted, listing));
        }
    }

    private void claim(
            RegistryState registry, Lanes.Pass pass, boolean settling, int wanted, Map<String, String> listing) {
        Now now = context.now();
        List<Integer> own = lanes.matching(lease -> true).stream()
                .map(lease -> lease.nodeId)
                .toList();
        NodeIdPicker picker = new NodeIdPicker(config, listing, own, now.wallMillis(), gate.agreedMillis(now));
        String corruption = picker.corruption();
        if (corruption == null) {
            context.clear(Kind.RECORD_CORRUPT);
        } else {
            context.raise(Kind.RECORD_CORRUPT, corruption);
        }
        List<HeldLease> spares = lanes.matching(HeldLease::isTemporary);
        for (int lane = 0; lane < wanted; lane++) {
            OptionalInt choice = picker.take(settling, context.random.nextLong());
            if (!spares.isEmpty() && choice.stream().allMatch(config::isSpare)) {
                spares.get(0).limitMillis = HeldLease.NO_LIMIT; // No ordinary id is free, so the box keeps this one.
                takeSnapshot();
                return;
            }
            choice.ifPresent(
                    nodeId -> lanes.add(new HeldLease(context, nodeId, picker.recordOf(nodeId), registry, settling)));
        }
        List<HeldLease> claims = lanes.matching(lease -> lease.grant == null);
        if (!claims.isEmpty()) {
            lanes.write(claims.iterator(), pass, this::takeSnapshot);
        } else if (settling) {
            waitUntilSettled(registry, "a node id, since no spare one is free");
        } else {
            waitFor(picker.shortage());
        }
    }

    private boolean isSettling(RegistryState registry) {
        return registry.isSettlingAt(gate.agreedMillis(context.now()));
    }

    private boolean gateIsOpen() {
        return config.localStore() || gate.isOpen(context.now(), config.leaseMillis());
    }

    /** Ends the round if the clocks do not allow a write. */
    private boolean passesGate(ClockReading clock) {
        long leaseMillis = config.leaseMillis();
        gate = gate.seeing(clock);
        lastStoreMillis = clock.storeMillis();
        if (!gate.isOpen(clock.now(), leaseMillis)) {
            if (clock.isBoxAhead(leaseMillis)) {
                context.raise(Kind.CLOCK_AHEAD, clock.describeSkew());
                end(new FailedRound(Reason.CLOCK_AHEAD, clock.describeSkew()), POLL_MILLIS);
            } else {
                rest(RETRY_MILLIS); // The reply was too slow to tell.
            }
            return false;
        }
        if (clock.isBoxBehind(leaseMillis) && !lanes.everGranted()) {
            throw new RegistryException(clock.describeSkew());
        }
        context.clear(Kind.CLOCK_AHEAD);
        if (clock.isDisputed(leaseMillis)) {
            context.raise(Kind.CLOCK_SKEWED, clock.describeSkew());
        } else {
            context.clear(Kind.CLOCK_SKEWED);
        }
        return true;
    }

    private void waitUntilSettled(RegistryState registry, String what) {
        waitFor("waiting for " + what + ": " + registry.settling());
    }

    private void waitFor(String detail) {
        reviewRound();
        end(new FailedRound(Reason.NO_LEASE, detail), POLL_MILLIS);
    }

    /** Rests until a renewal is due or, for a box that is short of ordinary ids, until the registry has settled. */
    private void succeed() {
        Now now = context.now();
        long millis = config.renewalMillis();
        for (HeldLease lease : lanes.matching(lease -> !lease.isAtLimit())) {
            millis = Math.min(millis, NANOSECONDS.toMillis(lease.renewAtNanos - now.monotonicNanos()));
        }
        if (lanes.matching(lease -> !lease.isTemporary()).size() < laneCount) {
            long settlingMillis = requireNonNull(fencer.known()).fence().untilMillis() - gate.agreedMillis(now);
            millis = Math.min(millis, settlingMillis + RETRY_MILLIS);
        }
        reviewRound();
        end(null, Math.max(millis, MIN_REST_MILLIS));
    }

    /** A round that ran to its end clears the alarms of failed ones, unless it was too slow to keep every lane. */
    private void reviewRound() {
        context.clear(Kind.INTERNAL_ERROR);
        long millis = roundMillis();
        int held = lanes.grants().size();
        // The first round also sets up the registry, so it is no measure.
        if (attempted && held > 1 && millis > config.leaseMillis() * 2 / 3) {
            context.raise(
                    Kind.RENEWAL_FAILING,
                    "writing the leases of " + held + " lanes took " + millis + "ms, and a lease lasts "
                            + config.leaseMillis()
                            + "ms, so some may run out before their turn; the box mints with the "
                            + "others. Use fewer " + config.nameOf("lanes") + ", a longer " + config.nameOf("lease")
                            + " or a closer store");
        } else {
            context.clear(Kind.RENEWAL_FAILING);
        }
    }

    private long roundMillis() {
        return context.now().millisSince(roundStartNanos);
    }

    private void end(@Nullable FailedRound why, long restMillis) {
        lastFailure = why;
        attempted = true;
        rest(restMillis);
    }

    private void rest(long millis) {
        context.clear(Kind.LEASE_LOST);
        context.clear(Kind.RECORD_WENT_BACKWARDS);
        nextRoundNanos = context.now().nanosAfter(millis);
    }
}
