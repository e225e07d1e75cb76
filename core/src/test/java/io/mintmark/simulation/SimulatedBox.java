package io.mintmark.simulation;

import io.mintmark.Alarm;
import io.mintmark.Refusal;
import io.mintmark.internal.lease.Fence;
import io.mintmark.internal.lease.Header;
import io.mintmark.internal.lease.LeaseConfig;
import io.mintmark.internal.lease.LeaseRecord;
import io.mintmark.internal.lease.Leases;
import io.mintmark.internal.lease.Reply;
import io.mintmark.internal.lease.Request;
import io.mintmark.internal.mint.Grant;
import io.mintmark.internal.mint.GrantSource;
import io.mintmark.internal.mint.Mint;
import io.mintmark.internal.mint.WaitPolicy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One process, from its start to its end: the real mint and leases, with events in place of the renewer's thread. */
final class SimulatedBox implements Leases.Observer, GrantSource {
    static final long MAX_STEP_MILLIS = 5;

    final LeaseConfig config;
    final SimulatedClock clock;
    final WaitPolicy waitPolicy;
    final Leases leases;
    final Errors errors;
    boolean closed;
    boolean ended;
    long pausedUntilMillis;

    /** Whether its last listing had too few ordinary node ids that had rested. */
    boolean foundPoolFull;

    private final World world;
    private final SimulatedStore store;
    private final Ledger ledger;
    private final int lanes;
    private final Runnable onEnd;
    private final Map<String, Long> confirmedUntilMillis = new HashMap<>();
    private Request.Swap lastWrite;
    private Request lastRequest;
    private Leases.Call underWay;
    private long wakeAtMillis = Long.MAX_VALUE;
    private boolean urgent;
    private Error unrecovered;

    SimulatedBox(
            World world,
            LeaseConfig config,
            int lanes,
            SimulatedClock clock,
            SimulatedStore store,
            Ledger ledger,
            Runnable onEnd) {
        this.world = world;
        this.config = config;
        this.clock = clock;
        this.store = store;
        this.ledger = ledger;
        this.lanes = lanes;
        this.onEnd = onEnd;
        Mint mint = new Mint(config.layout(), clock, world.random.nextLong());
        errors = new Errors(world);
        leases = new Leases(config, lanes, mint, errors.around(clock), errors.random(), this);
        waitPolicy = new WaitPolicy(
                mint,
                config.layout(),
                clock,
                MAX_STEP_MILLIS,
                "--max-clock-step",
                this,
                detail -> alarm(Alarm.Kind.CLOCK_MOVED_BACK, detail));
        wakeAfter(0);
    }

    /** Schedules work that a pause puts off and the end cancels. */
    void after(long millis, Runnable work) {
        world.after(millis, () -> whenRunning(work));
    }

    void stop() {
        whenRunning(() -> {
            underWay = closed ? underWay : null;
            closed = true;
            step(leases::close);
            keep();
        });
    }

    void end() {
        if (!ended) {
            ended = true;
            onEnd.run();
        }
    }

    long confirmedUntilMillis(int nodeId) {
        return confirmedUntilMillis.getOrDefault(LeaseRecord.key(nodeId), Long.MIN_VALUE);
    }

    boolean holds(int nodeId) {
        return leases.view().held().stream().anyMatch(grant -> grant.nodeId() == nodeId);
    }

    boolean isSpare(int nodeId) {
        int count = config.layout().nodeIdsPerDatacenter();
        return count >= 8 && nodeId % count * 8 >= count * 7;
    }

    long fenceToken() {
        return leases.view().registry().fence().token();
    }

    @Override
    public Refusal requestGrant() {
        urgent = true;
        wakeAfter(0);
        return leases.view().lastFailure();
    }

    @Override
    public void log(String message) {
        errors.mayStrike();
        if (message.startsWith("released")) {
            world.saw(Sight.RELEASE);
        }
    }

    @Override
    public void alarm(Alarm.Kind kind, String message) {
        errors.mayStrike();
        world.saw(Sight.valueOf("ALARM_" + kind.name()));
        world.note(() -> this + " raises " + kind);
    }

    private void whenRunning(Runnable work) {
        if (!ended && world.nowMillis < pausedUntilMillis) {
            after(pausedUntilMillis - world.nowMillis, work);
        } else if (!ended) {
            work.run();
        }
    }

    private void wakeAfter(long millis) {
        long atMillis = world.nowMillis + millis;
        if (atMillis < wakeAtMillis) {
            wakeAtMillis = atMillis;
            after(millis, () -> {
                if (wakeAtMillis == atMillis) {
                    wakeAtMillis = Long.MAX_VALUE;
                    keep();
                }
            });
        }
    }

    /** One round of what the renewer does. */
    private void keep() {
        if (unrecovered != null) {
            return;
        }
        if (!closed && leases.view().fatalError() != null) {
            world.saw(Sight.START_REFUSED);
            stop();
        } else if (leases.isFinished()) {
            end();
        } else if (underWay == null) {
            boolean early = urgent && leases.nanosUntilDue() > 0 && leases.nanosUntilDue() != Long.MAX_VALUE;
            boolean wasAsked = urgent;
            urgent = false;
            if (!step(() -> leases.tick(wasAsked))) {
                return;
            }
            Leases.Call call = leases.nextCall();
            if (call == null) {
                wakeAfter(1 + Math.max(0, leases.nanosUntilDue()) / 1_000_000);
                return;
            }
            send(call);
            if (early) {
                world.saw(Sight.URGENT_RENEWAL);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // Each call is one object.
    private void send(Leases.Call call) {
        Request previous = lastRequest;
        lastRequest = call.request();
        if (lastRequest instanceof Request.Swap swap && swap.key().startsWith("node-")) {
            if (swap.equals(lastWrite)) {
                world.saw(Sight.WRITE_SENT_AGAIN);
            }
            lastWrite = swap;
        }
        underWay = call;
        store.send(
                this,
                call.request(),
                reply -> whenRunning(() -> {
                    if (underWay == call) {
                        underWay = null;
                        observe(call.request(), previous, reply);
                    } else {
                        world.saw(Sight.REPLY_LATE);
                    }
                    answer(call, reply);
                }));
        after(
                world.nowMillis < store.downUntilMillis
                        ? world.span(SimulatedStore.TIME_OUT_MILLIS)
                        : SimulatedStore.TIME_OUT_MILLIS,
                () -> {
                    if (underWay == call) {
                        underWay = null;
                        world.note(() -> this + " gives up on " + call.request());
                        answer(call, new Reply.Failure("timed out", false));
                    }
                });
    }

    private void observe(Request request, Request previous, Reply reply) {
        if (request instanceof Request.Swap swap && reply instanceof Reply.Swapped swapped) {
            boolean header = swap.key().equals(Header.KEY);
            if (swapped.confirmed() && swap.key().startsWith("node-")) {
                confirmedUntilMillis.merge(
                        swap.key(), LeaseRecord.parse(0, swap.value()).mintUntilMillis(), Math::max);
            } else if (!swapped.confirmed() && (header || previous instanceof Request.ListAll)) {
                world.saw(header ? Sight.HEADER_RACE_LOST : Sight.CLAIM_RACE_LOST);
            }
        } else if (request instanceof Request.Read read && reply instanceof Reply.Value value && lastWrite != null) {
            if (lastWrite.value().equals(value.text())) {
                world.saw(Sight.WRITE_ADOPTED);
            } else if (lastWrite.equals(previous) && read.key().equals(Fence.KEY) && value.text() == null) {
                world.saw(Sight.WIPE_NOTICED_AFTER_WRITE);
            }
        } else if (reply instanceof Reply.Listing listing && store.forgets()) {
            foundPoolFull = config.pinnedNodeId() == null && countRested(listing.entries()) < lanes;
        }
    }

    /** By the earlier of the two clocks, and with a margin for the age of the box's last reading of the store's. */
    private long countRested(Map<String, String> listing) {
        long millis = Math.min(world.nowMillis, world.nowMillis + clock.aheadMillis()) - config.leaseMillis() / 3;
        int count = config.layout().nodeIdsPerDatacenter();
        return IntStream.range(config.datacenter() * count, (config.datacenter() + 1) * count)
                .filter(nodeId -> {
                    String text = listing.get(LeaseRecord.key(nodeId));
                    LeaseRecord record = text == null ? null : LeaseRecord.parse(nodeId, text);
                    return !isSpare(nodeId)
                            && !holds(nodeId)
                            && (record == null
                                    || record.mintUntilMillis() + (record.isReleased() ? 0 : Exceptions.REST_MILLIS)
                                            < millis);
                })
                .limit(lanes)
                .count();
    }

    private void answer(Leases.Call call, Reply reply) {
        if (unrecovered == null) {
            step(() -> leases.answer(call, reply));
            keep();
        }
    }

    private void recover() {
        Error error = unrecovered;
        unrecovered = null;
        if (!step(() -> leases.recover(error))) {
            world.saw(Sight.ERROR_INSIDE_A_RECOVERY);
        }
        keep();
    }

    /** Returns whether the step ran to its end. If not, the recovery comes later, as it does when the heap is full. */
    private boolean step(Runnable work) {
        List<Grant> before = leases.view().held();
        Error error = errors.during(work);
        if (!leases.view().held().equals(before)) {
            leases.view().held().forEach(grant -> ledger.granted(this, grant));
        }
        if (error != null) {
            world.note(() -> this + " is cut short");
            underWay = null;
            if (unrecovered == null) {
                after(50 + world.span(3000), this::recover);
            }
            unrecovered = error;
        }
        return error == null;
    }

    @Override
    public String toString() {
        return config.holder();
    }
}
