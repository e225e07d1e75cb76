package io.mintmark.internal.lease;

import static java.util.Objects.requireNonNull;

import io.mintmark.Alarm.Kind;
import io.mintmark.internal.mint.Grant;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The leases that a box holds or is claiming: writes their records, and acts on what it finds there instead. */
final class Lanes {
    private record Release(HeldLease lease, long lastUsedMillis) {}

    /**
     * What the box knew when it began to write.
     *
     * @param trusted the fence, if it is current and the store has an era to vouch for it
     */
    record Pass(ClockReading clock, @Nullable Fence trusted) {}

    private final Context context;
    private final Fencer fencer;
    private final BooleanSupplier gateIsOpen;
    private final List<HeldLease> leases = new ArrayList<>();
    private final Deque<Release> releases = new ArrayDeque<>();
    private boolean everGranted;

    Lanes(Context context, Fencer fencer, BooleanSupplier gateIsOpen) {
        this.context = context;
        this.fencer = fencer;
        this.gateIsOpen = gateIsOpen;
    }

    List<HeldLease> matching(Predicate<HeldLease> wanted) {
        List<HeldLease> found = new ArrayList<>(leases);
        found.removeIf(wanted.negate());
        return found;
    }

    List<Grant> grants() {
        List<Grant> grants = new ArrayList<>();
        for (HeldLease lease : leases) {
            if (lease.grant != null) {
                grants.add(lease.grant);
            }
        }
        return grants;
    }

    boolean everGranted() {
        return everGranted;
    }

    void add(HeldLease claim) {
        leases.add(claim);
    }

    /** Writes each lease's record in turn. On a slow store it stops early, so that a snapshot can grant what is written. */
    void write(Iterator<HeldLease> due, Pass pass, Runnable then) {
        if (!due.hasNext() || !gateIsOpen.getAsBoolean()) {
            then.run();
            return;
        }
        HeldLease lease = due.next();
        Runnable next = () -> {
            if (context.now().millisSince(pass.clock.now().monotonicNanos()) < context.config.renewalMillis() / 2) {
                write(due, pass, then);
            } else {
                then.run();
            }
        };
        // To the back, so that one record that cannot be written does not starve the others.
        leases.remove(lease);
        leases.add(lease);
        if (lease.inDoubt == null) {
            send(lease, pass, next);
        } else {
            resolve(lease, pass, intact -> {
                if (intact && gateIsOpen.getAsBoolean()) {
                    send(lease, pass, next);
                } else {
                    next.run();
                }
            });
        }
    }

    /**
     * Grants what was written before this snapshot, and gives up the leases that cannot go on.
     *
     * @param current the fence, or null if it is not current
     */
    void confirm(@Nullable Fence current, ClockReading clock) {
        for (HeldLease lease : matching(lease -> lease.written)) {
            if (!abandonIfUnsafe(lease, current, clock)) {
                if (lease.grant == null) {
                    boolean waits = lease.floorMillis() >= context.now().wallMillis();
                    log("claimed", lease, waits ? "; its grant begins after " + at(lease.floorMillis()) : "");
                }
                lease.confirm(current, clock);
                everGranted = true;
            }
        }
    }

    boolean abandonIfUnsafe(HeldLease lease, @Nullable Fence current, ClockReading clock) {
        if (lease.mayContinue(current, clock)) {
            return false;
        }
        if (lease.grant != null) {
            context.raise(
                    Kind.LEASE_LOST,
                    describe(lease.grant) + ", and the store may have forgotten another holder; it now claims anew");
        }
        abandon(lease);
        return true;
    }

    /** The mint is still open, and a paused thread may yet use any of the grant, so the release keeps all of it. */
    void abandon(HeldLease lease) {
        retire(lease, lease.grant == null ? 0 : lease.grant.untilMillis());
    }

    /** Gives up every lease. The mint is closed, and took no ID after this millisecond. */
    void close(long lastMintedMillis) {
        matching(lease -> true).forEach(lease -> retire(lease, lastMintedMillis));
    }

    /** Tries each release once: a lease runs out by itself. */
    void release(Runnable then) {
        Release release = releases.poll();
        if (release == null) {
            then.run();
            return;
        }
        HeldLease lease = release.lease;
        LeaseRecord released = lease.released(release.lastUsedMillis, context.random.nextLong());
        Consumer<Boolean> next = done -> {
            if (done) {
                log("released", lease, "");
            }
            release(then);
        };
        // In this order, a write in doubt is either replaced or can no longer land.
        swap(lease, lease.stored, released, done -> {
            if (done || lease.inDoubt == null) {
                next.accept(done);
            } else {
                swap(lease, lease.inDoubt, released, next);
            }
        });
    }

    private void retire(HeldLease lease, long lastUsedMillis) {
        leases.remove(lease);
        if (lease.mayBeInStore()) {
            releases.add(new Release(lease, lastUsedMillis));
        }
    }

    private void send(HeldLease lease, Pass pass, Runnable then) {
        if (lease.inDoubt == null) {
            lease.extend(context.now(), context.random.nextLong());
        }
        swap(lease, lease.stored, requireNonNull(lease.inDoubt), confirmed -> {
            if (confirmed) {
                lease.land(true);
                then.run();
            } else {
                resolve(lease, pass, intact -> then.run()); // An earlier copy may have landed.
            }
        });
    }

    /** Reads the record, and tells whether it is still one of the two that the lease expects. */
    private void resolve(HeldLease lease, Pass pass, Consumer<Boolean> then) {
        context.store.read(LeaseRecord.key(lease.nodeId), text -> {
            LeaseRecord found = text == null ? null : LeaseRecord.parseOrNull(text);
            if (text != null && found == null) {
                context.raise(Kind.RECORD_CORRUPT, LeaseRecord.describeCorrupt(lease.nodeId));
                leases.remove(lease);
                then.accept(false);
                return;
            }
            boolean landed = Objects.equals(found, lease.inDoubt);
            boolean intact = landed || Objects.equals(found, lease.stored);
            if (landed) {
                lease.land(false);
            } else if (!intact && lease.grant == null) {
                leases.remove(lease);
            } else if (!intact) {
                onChanged(lease, requireNonNull(lease.grant), found, pass);
            }
            then.accept(intact);
        });
    }

    private void onChanged(HeldLease lease, Grant grant, @Nullable LeaseRecord found, Pass pass) {
        String what = describe(grant) + ", and its record "
                + (found == null ? "is gone" : "now reads '" + found.encode() + "'");
        if (found != null && found.mintUntilMillis() > grant.untilMillis()) {
            if (lease.isRunning(pass.clock) || !lease.isUnder(pass.trusted)) {
                context.raise(
                        Kind.RECORD_WENT_BACKWARDS,
                        what + "; if the store lost a write, the two may have minted the same IDs");
            }
            if (lease.isRunning(pass.clock)) {
                fencer.noteLoss(lease.intactAtMillis);
            }
            context.raise(Kind.LEASE_LOST, what + "; it now claims anew");
            leases.remove(lease);
            return;
        }
        if (found == null || found.mintUntilMillis() < grant.untilMillis()) {
            context.raise(Kind.RECORD_WENT_BACKWARDS, what + ", so the store has lost a confirmed write");
            fencer.noteLoss(lease.intactAtMillis);
        }
        lease.overwrite(found);
    }

    private void swap(HeldLease lease, @Nullable LeaseRecord expected, LeaseRecord value, Consumer<Boolean> then) {
        context.store.swap(
                LeaseRecord.key(lease.nodeId), expected == null ? null : expected.encode(), value.encode(), then);
    }

    private String describe(Grant grant) {
        return context.config.holder() + " was granted node id " + grant.nodeId() + " until " + at(grant.untilMillis());
    }

    private void log(String verb, HeldLease lease, String suffix) {
        context.log(verb + " node id " + lease.nodeId + " as " + context.config.holder() + " at "
                + at(context.now().wallMillis()) + suffix);
    }

    private static Instant at(long millis) {
        return Instant.ofEpochMilli(millis);
    }
}
