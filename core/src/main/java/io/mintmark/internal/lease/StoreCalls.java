package io.mintmark.internal.lease;

import io.mintmark.internal.clock.Clock;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The store, as the lease logic sees it: each call is a value for somebody else to make, and the logic goes on when the
 * reply is handed in. One call is open at a time, and a reply to any other is ignored.
 */
final class StoreCalls {
    private record Open(Leases.Call call, Consumer<Reply> then) {}

    private final Clock clock;
    private final boolean local;
    private long lastId;
    private @Nullable Open open;
    private boolean taken;

    StoreCalls(Clock clock, boolean local) {
        this.clock = clock;
        this.local = local;
    }

    void read(String key, Consumer<@Nullable String> then) {
        ask(new Request.Read(key), reply -> then.accept(((Reply.Value) reply).text()));
    }

    void swap(String key, @Nullable String expected, String value, Consumer<Boolean> then) {
        ask(new Request.Swap(key, expected, value), reply -> then.accept(((Reply.Swapped) reply).confirmed()));
    }

    void list(Consumer<Map<String, String>> then) {
        ask(new Request.ListAll(), reply -> then.accept(((Reply.Listing) reply).entries()));
    }

    void era(String last, Consumer<String> then) {
        ask(new Request.ReadEra(last), reply -> then.accept(((Reply.Era) reply).era()));
    }

    /** A local store's clock is the box's own. */
    void clock(Consumer<ClockReading> then) {
        Now asked = Now.on(clock);
        if (local) {
            then.accept(new ClockReading(asked.wallMillis(), asked, 0));
            return;
        }
        ask(new Request.ReadClock(), reply -> {
            Now now = Now.on(clock);
            then.accept(
                    new ClockReading(((Reply.Time) reply).storeMillis(), now, now.millisSince(asked.monotonicNanos())));
        });
    }

    boolean isIdle() {
        return open == null;
    }

    /** Returns the open call, once. */
    Leases.@Nullable Call take() {
        Leases.Call call = open == null || taken ? null : open.call;
        taken = true;
        return call;
    }

    void answer(Leases.Call call, Reply reply, Consumer<Reply.Failure> onFailure) {
        Open answered = open;
        if (answered != null && answered.call.id() == call.id()) {
            open = null;
            if (reply instanceof Reply.Failure failure) {
                onFailure.accept(failure);
            } else {
                answered.then.accept(reply);
            }
        }
    }

    /** Gives up on the open call. A write may land all the same. */
    void cancel() {
        open = null;
    }

    private void ask(Request request, Consumer<Reply> then) {
        open = new Open(new Leases.Call(++lastId, request), then);
        taken = false;
    }
}
