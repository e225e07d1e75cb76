package io.mintmark.internal.lease;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.Alarm;
import io.mintmark.Layout;
import io.mintmark.internal.clock.ManualClock;
import io.mintmark.internal.mint.Grant;
import io.mintmark.internal.mint.Mint;
import io.mintmark.store.MemoryStore;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/** One box's leases, driven by hand against a store in memory. */
final class Rig implements Leases.Observer {
    static final Layout FOUR_NODE_IDS = Layout.parse("time=41,node=3,sequence=4,epoch=2020-01-01T00:00:00Z");

    final ManualClock clock = new ManualClock();
    final Mint mint;
    final List<String> log = new ArrayList<>();
    final List<Alarm.Kind> alarms = new ArrayList<>();
    final List<String> alarmMessages = new ArrayList<>();
    final Leases leases;
    private final MemoryStore store;

    Rig(MemoryStore store, LeaseConfig config, int lanes, long seed, long nowMillis) {
        clock.set(nowMillis);
        this.mint = new Mint(config.layout(), clock, 0);
        this.store = store;
        this.leases = new Leases(config, lanes, mint, clock, new SplittableRandom(seed), this);
    }

    /** Makes every call that is due, and returns them. */
    List<Request> run() {
        return runUntil(request -> false).stream().map(Leases.Call::request).toList();
    }

    /** Makes the calls before the first that matches, and returns that one unmade. */
    Leases.Call before(Predicate<Request> wanted) {
        List<Leases.Call> calls = runUntil(wanted);
        Leases.Call last = calls.get(calls.size() - 1);
        assertThat(last.request()).matches(wanted);
        return last;
    }

    Leases.Call beforeWrite() {
        return before(
                request -> request instanceof Request.Swap swap && swap.key().startsWith("node-"));
    }

    void make(Leases.Call call) {
        leases.answer(call, call.request().sendTo(store));
    }

    void fail(Leases.Call call) {
        leases.answer(call, new Reply.Failure("no answer", false));
    }

    void landUnanswered(Leases.Call call) {
        call.request().sendTo(store);
        fail(call);
    }

    /** The node id of its one grant. */
    int nodeId() {
        return grant().nodeId();
    }

    Grant grant() {
        assertThat(view().held()).hasSize(1);
        return view().held().get(0);
    }

    boolean mints() {
        return mint.take(1) != Mint.NONE;
    }

    Leases.View view() {
        return leases.view();
    }

    long millisUntilDue() {
        return leases.nanosUntilDue() / 1_000_000;
    }

    @Override
    public void log(String message) {
        log.add(message);
    }

    @Override
    public void alarm(Alarm.Kind kind, String message) {
        alarms.add(kind);
        alarmMessages.add(message);
    }

    private List<Leases.Call> runUntil(Predicate<Request> wanted) {
        List<Leases.Call> calls = new ArrayList<>();
        leases.tick(false);
        for (Leases.Call call = leases.nextCall(); call != null; call = leases.nextCall()) {
            calls.add(call);
            assertThat(calls.size()).as("calls without a rest").isLessThan(200);
            if (wanted.test(call.request())) {
                break;
            }
            make(call);
            leases.tick(false);
        }
        return calls;
    }
}
