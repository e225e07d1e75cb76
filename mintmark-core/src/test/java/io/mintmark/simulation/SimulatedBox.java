package io.mintmark.simulation;

import io.mintmark.Alarm;
import io.mintmark.Refusal;
import io.mintmark.lease.Header;
import io.mintmark.lease.LeaseRecord;
import io.mintmark.lease.Leases;
import io.mintmark.lease.Reply;
import io.mintmark.lease.Request;
import io.mintmark.lease.Terms;
import io.mintmark.mint.Dispenser;
import io.mintmark.mint.Grant;
import io.mintmark.mint.Grantor;
import io.mintmark.mint.Mint;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One process, from its start to its end: the real mint and leases, with events in place of the keeper's thread. */
final class SimulatedBox implements Leases.Observer, Grantor {
    static final long MAX_STEP_MILLIS = 5;

    final Terms terms;
    final SimulatedClock clock;
    final Dispenser dispenser;
    final Leases leases;
    boolean closed;
    boolean ended;
    long pausedUntilMillis;

    private final World world;
    private final SimulatedStore store;
    private final Ledger ledger;
    private final boolean overlapping;
    private final Runnable onEnd;
    private final Map<String, Long> confirmedUntilMillis = new HashMap<>();
    private final Map<Integer, Request.Swap> lastWrites = new HashMap<>();
    private final Map<Integer, Request> lastRequests = new HashMap<>();
    private final Map<Integer, Integer> wipesAtLastRequest = new HashMap<>();
    private final Set<Leases.Call> underWay = Collections.newSetFromMap(new IdentityHashMap<>());
    private long wakeAtMillis = Long.MAX_VALUE;
    private boolean hurried;

    SimulatedBox(
            World world,
            Terms terms,
            int lanes,
            SimulatedClock clock,
            SimulatedStore store,
            Ledger ledger,
            boolean overlapping,
            Runnable onEnd) {
        this.world = world;
        this.terms = terms;
        this.clock = clock;
        this.store = store;
        this.ledger = ledger;
        this.overlapping = overlapping;
        this.onEnd = onEnd;
        Mint mint = new Mint(terms.layout(), clock);
        leases = new Leases(terms, lanes, mint, clock, world.random, this);
        dispenser = new Dispenser(
                mint,
                terms.layout(),
                clock,
                MAX_STEP_MILLIS,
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
            closed = true;
            leases.close();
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

    @Override
    public Refusal hurry() {
        hurried = true;
        wakeAfter(0);
        return leases.view().hindrance();
    }

    @Override
    public void log(String message) {
        if (message.startsWith("released")) {
            world.saw(Sight.RELEASE);
        }
    }

    @Override
    public void alarm(Alarm.Kind kind, String message) {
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

    /** One round of what the keeper does. */
    private void keep() {
        if (!closed && leases.view().rejection() != null) {
            world.saw(Sight.START_REFUSED);
            stop();
        } else if (leases.isFinished()) {
            end();
        } else if (overlapping || underWay.isEmpty()) {
            boolean early = hurried && underWay.isEmpty() && leases.nanosUntilDue() > 0;
            leases.tick(hurried);
            hurried = false;
            for (Leases.Call call; (overlapping || underWay.isEmpty()) && (call = leases.nextCall()) != null; ) {
                send(call);
            }
            if (early && !underWay.isEmpty()) {
                world.saw(Sight.HURRIED_RENEWAL);
            }
            long dueNanos = leases.nanosUntilDue();
            if (dueNanos != Long.MAX_VALUE) {
                wakeAfter(1 + Math.max(0, dueNanos) / 1_000_000);
            }
        }
    }

    private void send(Leases.Call call) {
        Request request = call.request();
        Request previous = lastRequests.put(call.lane(), request);
        Integer wipesBefore = wipesAtLastRequest.put(call.lane(), store.wipes());
        // A new header holds the clock reading of the request before it, so it dates from then.
        boolean createsHeader =
                request instanceof Request.Swap swap && swap.key().equals(Header.KEY);
        if (request instanceof Request.Swap swap && !createsHeader && swap.equals(lastWrites.put(call.lane(), swap))) {
            world.saw(Sight.WRITE_SENT_AGAIN);
        }
        underWay.add(call);
        store.send(
                terms.holder(),
                request,
                createsHeader ? wipesBefore : store.wipes(),
                reply -> whenRunning(() -> {
                    if (underWay.contains(call)) {
                        observe(call, previous, reply);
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
                    if (underWay.contains(call)) {
                        world.note(() -> this + " gives up on " + request);
                        answer(call, new Reply.Failure("timed out", false));
                    }
                });
    }

    private void observe(Leases.Call call, Request previous, Reply reply) {
        if (call.request() instanceof Request.Swap swap && reply instanceof Reply.Swapped swapped) {
            boolean header = swap.key().equals(Header.KEY);
            if (swapped.confirmed() && !header) {
                confirmedUntilMillis.merge(
                        swap.key(), LeaseRecord.parse(0, swap.value()).mintUntilMillis(), Math::max);
            } else if (!swapped.confirmed() && (header || previous instanceof Request.ListAll)) {
                world.saw(header ? Sight.HEADER_RACE_LOST : Sight.CLAIM_RACE_LOST);
            }
        } else if (call.request() instanceof Request.Read read && reply instanceof Reply.Value value) {
            Request.Swap write = lastWrites.get(call.lane());
            if (write != null && write.value().equals(value.text())) {
                world.saw(Sight.WRITE_ADOPTED);
            } else if (write != null
                    && write.equals(previous)
                    && read.key().equals(Header.KEY)
                    && value.text() == null) {
                world.saw(Sight.WIPE_NOTICED_AFTER_CLAIM);
            }
        }
    }

    private void answer(Leases.Call call, Reply reply) {
        underWay.remove(call);
        List<Grant> before = leases.view().usable();
        leases.answer(call, reply);
        if (!leases.view().usable().equals(before)) {
            leases.view().usable().forEach(grant -> ledger.granted(this, grant));
        }
        keep();
    }

    @Override
    public String toString() {
        return terms.holder();
    }
}
