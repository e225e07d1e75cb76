package io.mintmark.simulation;

import io.mintmark.lease.Reply;
import io.mintmark.lease.Request;
import io.mintmark.store.MemoryStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A store at the far end of a network that loses, delays and repeats. */
final class SimulatedStore {
    static final long TIME_OUT_MILLIS = 2000;
    private static final int LISTINGS_KEPT = 8;

    final MemoryStore data;
    long clockAheadMillis;
    long downUntilMillis;

    private final World world;
    private final double lossRate;
    private final List<Map<String, String>> listings = new ArrayList<>();
    private int wipes;

    SimulatedStore(World world, double lossRate) {
        this.world = world;
        this.lossRate = lossRate;
        // Rounded down to a second, as etcd's is.
        this.data = new MemoryStore(() -> (world.nowMillis + clockAheadMillis) / 1000 * 1000);
    }

    void wipe() {
        data.entries.clear();
        wipes++;
    }

    /** A request made under an earlier count never lands, which is a stated condition for surviving a wipe. */
    int wipes() {
        return wipes;
    }

    /** Delivers any number of replies, at any time. */
    void send(String sender, Request request, int wipesWhenMade, Consumer<Reply> receiver) {
        if (world.strikes(lossRate)) {
            world.saw(Sight.REQUEST_LOST);
            return;
        }
        long sentMillis = world.nowMillis;
        Runnable arrival = () -> {
            if (wipes == wipesWhenMade && world.nowMillis >= downUntilMillis) {
                answer(carryOut(sender, request, sentMillis), receiver);
            }
        };
        world.after(delayMillis(), arrival);
        if (world.strikes(lossRate)) {
            world.saw(Sight.REQUEST_REPEATED);
            world.after(world.span(4 * Scenario.LEASE_MILLIS), arrival);
        }
    }

    private Reply carryOut(String sender, Request request, long sentMillis) {
        Reply reply = request.sendTo(data);
        if (request instanceof Request.Swap swap && reply instanceof Reply.Swapped swapped) {
            world.note(() -> sender + (swapped.confirmed() ? " wrote " : " could not write ") + swap.key() + ": "
                    + swap.value());
            if (swapped.confirmed() && world.nowMillis - sentMillis > TIME_OUT_MILLIS) {
                world.saw(Sight.WRITE_LANDED_AFTER_TIME_OUT);
            }
        } else if (reply instanceof Reply.Listing listing) {
            if (listings.size() < LISTINGS_KEPT) {
                listings.add(listing.entries());
            }
            if (world.strikes(2 * lossRate)) {
                world.saw(Sight.STALE_LISTING);
                return new Reply.Listing(listings.set(world.random.nextInt(listings.size()), listing.entries()));
            }
        }
        return reply;
    }

    private void answer(Reply reply, Consumer<Reply> receiver) {
        if (world.strikes(lossRate)) {
            world.saw(Sight.REPLY_LOST);
            return;
        }
        world.after(delayMillis(), () -> receiver.accept(reply));
        if (world.strikes(lossRate)) {
            world.saw(Sight.REPLY_REPEATED);
            world.after(world.span(Scenario.LEASE_MILLIS), () -> receiver.accept(reply));
        }
    }

    private long delayMillis() {
        return world.strikes(2 * lossRate) ? world.span(3 * Scenario.LEASE_MILLIS) : world.random.nextInt(4);
    }
}
