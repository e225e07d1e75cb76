package io.mintmark.lease;

import static java.util.Objects.requireNonNull;

import io.mintmark.Alarm;
import io.mintmark.RegistryException;
import io.mintmark.clock.Clock;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** What {@code init} writes: a header that admits the terms, a fence by the rules of every box, and a floor. */
public final class RegistrySetup {
    private static final int MOST_LOOKS = 30;

    private static final Leases.Observer SILENT = new Leases.Observer() {
        @Override
        public void log(String message) {}

        @Override
        public void alarm(Alarm.Kind kind, String message) {}
    };

    private final Context context;
    private final Fencer fencer;
    private final long floorMillis;
    private int looks;

    public RegistrySetup(Terms terms, long floorMillis, Clock clock, RandomGenerator random) {
        this.context = new Context(terms, clock, random, SILENT);
        this.fencer = new Fencer(context);
        this.floorMillis = floorMillis;
    }

    /**
     * Makes its calls through the function, and returns the registry as it then is.
     *
     * @throws RegistryException if a call fails, or the registry or the clocks do not allow it
     */
    public RegistryState run(Function<Request, Reply> store) {
        look();
        for (Leases.Call call; (call = context.store.take()) != null; ) {
            context.store.answer(call, store.apply(call.request()), failure -> {
                throw new RegistryException(failure.message(), failure.cause());
            });
        }
        return requireNonNull(fencer.known());
    }

    private void look() {
        if (looks++ == MOST_LOOKS) {
            throw new RegistryException("its header or its fence keeps changing; try again");
        }
        Look.take(context.store, this::onLook, null);
    }

    private void onLook(Look look) {
        if (look.clock().isDisputed(context.terms.leaseMillis())) {
            throw new RegistryException(look.clock().describeSkew());
        }
        Header header = look.headerText() == null ? null : Header.parse(look.headerText());
        Header wanted = header == null ? null : header.admitting(context.terms).startingAfter(floorMillis);
        if (wanted != null && !wanted.equals(header)) {
            context.store.swap(Header.KEY, look.headerText(), wanted.encode(), done -> look());
        } else if (!fencer.repair(look, this::look)) {
            Fence fence = requireNonNull(look.fence());
            if (fence.floorMillis() < floorMillis) {
                context.store.swap(
                        Fence.KEY,
                        look.fenceText(),
                        fence.withFloor(floorMillis).encode(),
                        done -> look());
            }
        }
    }
}
