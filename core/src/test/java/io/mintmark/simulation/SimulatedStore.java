package io.mintmark.simulation;

import io.mintmark.internal.lease.Fence;
import io.mintmark.internal.lease.Header;
import io.mintmark.internal.lease.LeaseRecord;
import io.mintmark.internal.lease.RegistryState;
import io.mintmark.internal.lease.Reply;
import io.mintmark.internal.lease.Request;
import io.mintmark.simulation.Scenario.Kind;
import io.mintmark.store.MemoryStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A store that may forget, at the far end of a network that loses, delays and repeats. */
final class SimulatedStore {
    static final long TIME_OUT_MILLIS = 2000;
    private static final int LISTINGS_KEPT = 8;

    final MemoryStore data;
    final Exceptions exceptions;
    long clockAheadMillis;
    long downUntilMillis;

    private final World world;
    private final Scenario scenario;
    private final History history = new History();
    private final List<Map<String, String>> listings = new ArrayList<>();
    private int eras;
    private int wipes;

    SimulatedStore(World world, Scenario scenario) {
        this.world = world;
        this.scenario = scenario;
        this.exceptions = new Exceptions(world, scenario.hasEra());
        // Rounded down to a second, as etcd's is.
        this.data = new MemoryStore(() -> (world.nowMillis + clockAheadMillis) / 1000 * 1000);
        restart();
    }

    static Fence fenceOf(String text) {
        return RegistryState.of(new Header("", "", List.of(), 0, 0), Fence.parse(text))
                .fence();
    }

    boolean forgets() {
        return scenario.forgets();
    }

    void restart() {
        data.era = scenario.hasEra() ? "era" + eras++ : "";
    }

    /** Names the present state, for a restore. */
    int backup() {
        return history.states();
    }

    /** Returns false if the scenario allows no loss now. Only a restore goes by the backup. */
    boolean forget(Sight loss, int backup) {
        if (scenario.kind() == Kind.WIPED) {
            wipes++;
        } else if (exceptions.allowsLoss()) {
            exceptions.onLoss();
        } else {
            return false;
        }
        Map<String, String> left = new TreeMap<>();
        switch (loss) {
            case WIPE -> {}
            case LAST_WRITES_LOST -> left.putAll(history.stateBefore(1 + (int) world.span(20)));
            case RESTORE -> left.putAll(history.stateBefore(history.states() - backup));
            case RECORDS_DELETED -> {
                left.putAll(data.entries);
                left.keySet().removeIf(key -> key.startsWith("node-"));
            }
            default -> throw new IllegalArgumentException(loss.name());
        }
        history.replaced(data.entries, left);
        data.entries.clear();
        data.entries.putAll(left);
        if (scenario.kind() != Kind.WIPED || world.random.nextBoolean()) {
            restart();
        }
        world.note(() -> loss + " leaves " + left);
        return true;
    }

    /** Delivers any number of replies, at any time. */
    void send(SimulatedBox sender, Request request, Consumer<Reply> receiver) {
        if (world.strikes(scenario.lossRate())) {
            world.saw(Sight.REQUEST_LOST);
            return;
        }
        long sentMillis = world.nowMillis;
        // Where wipes come in a row, a request made before one never lands after it.
        int wipesWhenMade = wipes;
        Runnable arrival = () -> {
            if (wipes == wipesWhenMade && world.nowMillis >= downUntilMillis) {
                answer(stale(carryOut(sender, request, sentMillis)), receiver);
            }
        };
        world.after(delayMillis(), arrival);
        if (world.strikes(scenario.lossRate())) {
            world.saw(Sight.REQUEST_REPEATED);
            world.after(world.span(4 * scenario.leaseMillis()), arrival);
        }
    }

    /** An operator's call, which meets no fault. */
    Reply call(Request request) {
        return carryOut(null, request, world.nowMillis);
    }

    private Reply carryOut(SimulatedBox sender, Request request, long sentMillis) {
        Reply reply = request.sendTo(data);
        if (request instanceof Request.Swap swap && reply instanceof Reply.Swapped swapped) {
            world.note(() -> (sender == null ? "the operator" : sender)
                    + (swapped.confirmed() ? " wrote " : " could not write ") + swap.key() + ": " + swap.value());
            if (swapped.confirmed()) {
                onWrite(sender, swap);
            }
            if (swapped.confirmed() && world.nowMillis - sentMillis > TIME_OUT_MILLIS) {
                world.saw(Sight.WRITE_LANDED_AFTER_TIME_OUT);
            }
        }
        return reply;
    }

    private void onWrite(SimulatedBox sender, Request.Swap swap) {
        if (!scenario.forgets() && (swap.expected() == null || !swap.expected().contains("reserved:"))) {
            return;
        }
        history.wrote(swap.key(), swap.value());
        if (swap.key().equals(Fence.KEY)) {
            exceptions.onFence(swap.value());
        } else if (swap.key().equals(Header.KEY)) {
            if (sender != null && swap.expected() != null) {
                world.saw(Sight.HEADER_PUT_BACK);
            }
        } else if (sender != null) {
            int nodeId = Integer.parseInt(swap.key().substring("node-".length()));
            LeaseRecord replaced = swap.expected() == null ? null : LeaseRecord.parse(nodeId, swap.expected());
            world.require(replaced == null || !replaced.isReserved(), () -> sender + " wrote over a reservation");
            if (replaced == null && sender.holds(nodeId)) {
                world.saw(Sight.RECORD_WRITTEN_AGAIN);
            }
            exceptions.onWrite(sender, nodeId, replaced, LeaseRecord.parse(nodeId, swap.value()));
        }
    }

    private Reply stale(Reply reply) {
        if (reply instanceof Reply.Listing listing) {
            if (listings.size() < LISTINGS_KEPT) {
                listings.add(listing.entries());
            }
            if (world.strikes(5 * scenario.lossRate())) {
                world.saw(Sight.STALE_LISTING);
                return new Reply.Listing(listings.set(world.random.nextInt(listings.size()), listing.entries()));
            }
        }
        return reply;
    }

    private void answer(Reply reply, Consumer<Reply> receiver) {
        if (world.strikes(scenario.lossRate())) {
            world.saw(Sight.REPLY_LOST);
            return;
        }
        world.after(delayMillis(), () -> receiver.accept(reply));
        if (world.strikes(scenario.lossRate())) {
            world.saw(Sight.REPLY_REPEATED);
            world.after(world.span(scenario.leaseMillis()), () -> receiver.accept(reply));
        }
    }

    private long delayMillis() {
        return world.strikes(2 * scenario.lossRate())
                ? world.span(3 * scenario.leaseMillis())
                : world.random.nextInt(4);
    }
}
