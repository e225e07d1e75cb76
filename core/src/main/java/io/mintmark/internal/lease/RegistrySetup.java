package io.mintmark.internal.lease;

import static java.util.Objects.requireNonNull;

import io.mintmark.Alarm;
import io.mintmark.RegistryException;
import io.mintmark.internal.clock.Clock;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** What {@code init} writes: a header that admits the configuration, a fence by the rules of every box, and a floor. */
public final class RegistrySetup {
    private static final int MAX_SNAPSHOTS = 30;

    private static final Leases.Observer SILENT = new Leases.Observer() {
        @Override
        public void log(String message) {}

        @Override
        public void alarm(Alarm.Kind kind, String message) {}
    };

    private final Context context;
    private final Fencer fencer;
    private final long floorMillis;
    private int snapshotCount;

    public RegistrySetup(LeaseConfig config, long floorMillis, Clock clock, RandomGenerator random) {
        this.context = new Context(config, clock, random, SILENT);
        this.fencer = new Fencer(context, true);
        this.floorMillis = floorMillis;
    }

    /**
     * Makes its calls through the function, and returns the registry as it then is.
     *
     * @throws RegistryException if a call fails, or the registry or the clocks do not allow it
     */
    public RegistryState run(Function<Request, Reply> store) {
        takeSnapshot();
        for (Leases.Call call; (call = context.store.take()) != null; ) {
            context.store.answer(call, store.apply(call.request()), failure -> {
                throw new RegistryException(failure.message(), failure.cause());
            });
        }
        return requireNonNull(fencer.known());
    }

    private void takeSnapshot() {
        if (snapshotCount++ == MAX_SNAPSHOTS) {
            throw new RegistryException("its header or its fence keeps changing; try again");
        }
        Snapshot.take(context.store, this::onSnapshot, null);
    }

    private void onSnapshot(Snapshot snapshot) {
        if (snapshot.clock().isDisputed(context.config.leaseMillis())) {
            throw new RegistryException(snapshot.clock().describeSkew());
        }
        Header header = snapshot.headerText() == null ? null : Header.parse(snapshot.headerText());
        Header wanted = header == null ? null : header.admitting(context.config).startingAfter(floorMillis);
        if (wanted != null && !wanted.equals(header)) {
            context.store.swap(Header.KEY, snapshot.headerText(), wanted.encode(), done -> takeSnapshot());
        } else if (!fencer.repair(snapshot, this::takeSnapshot)) {
            Fence fence = requireNonNull(snapshot.fence());
            if (fence.floorMillis() < floorMillis) {
                context.store.swap(
                        Fence.KEY,
                        snapshot.fenceText(),
                        fence.withFloor(floorMillis).encode(),
                        done -> takeSnapshot());
            }
        }
    }
}
