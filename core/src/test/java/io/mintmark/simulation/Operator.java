package io.mintmark.simulation;

import io.mintmark.RegistryException;
import io.mintmark.internal.lease.Header;
import io.mintmark.internal.lease.LeaseConfig;
import io.mintmark.internal.lease.LeaseConfig.IfEmpty;
import io.mintmark.internal.lease.LeaseRecord;
import io.mintmark.internal.lease.RegistrySetup;
import io.mintmark.internal.lease.Request;
import io.mintmark.simulation.Scenario.Kind;
import java.util.List;

/** What people do to a registry: {@code init}, {@code reserve} and {@code reserve --undo}. */
record Operator(World world, Scenario scenario, SimulatedStore store) {
    /** Leaves the store empty, or as a release without fences does, or prepared. */
    void setUp() {
        int choice = world.random.nextInt(6);
        if (choice == 0) {
            Header header = new Header(
                    "%016x".formatted(1), scenario.layout().fields(), List.of(0, 1), scenario.longestLeaseMillis(), 0);
            store.call(new Request.Swap(Header.KEY, null, header.encode()));
        } else if (choice > 1) {
            init(choice > 2);
        }
    }

    void init(boolean assumeNew) {
        for (int datacenter = 0; datacenter < scenario.datacenters(); datacenter++) {
            LeaseConfig config = new LeaseConfig(
                    scenario.layout(),
                    datacenter,
                    null,
                    scenario.longestLeaseMillis(),
                    assumeNew ? IfEmpty.ASSUME_NEW : IfEmpty.CREATE,
                    scenario.kind() == Kind.LOCAL,
                    "operator");
            try {
                new RegistrySetup(config, 0, new SimulatedClock(world), world.random).run(store::call);
            } catch (RegistryException e) {
                world.require(store.clockAheadMillis != 0, () -> "init failed: " + e.getMessage());
            }
        }
    }

    /** Reserves a node id that no box holds, for a while. */
    void reserve() {
        int nodeId =
                world.random.nextInt(scenario.datacenters() * scenario.layout().nodeIdsPerDatacenter());
        String text = store.data.read(LeaseRecord.key(nodeId));
        LeaseRecord old = text == null ? null : LeaseRecord.parse(nodeId, text);
        if (old == null || old.isReleased() || old.isFreeAt(store.data.clockMillis())) {
            store.exceptions.onTakeOver(nodeId, old);
            write(nodeId, old, LeaseRecord.reserving(old == null ? 0 : old.mintUntilMillis(), world.random.nextLong()));
            world.after(world.span(4 * scenario.leaseMillis()), this::undoReservations);
        }
    }

    void undoReservations() {
        LeaseRecord.parseAll(store.data.list()).records().forEach((nodeId, record) -> {
            if (record.isReserved()) {
                long boundMillis = store.data.clockMillis() + scenario.longestLeaseMillis();
                write(nodeId, record, record.unreserved(boundMillis, world.random.nextLong()));
            }
        });
    }

    private void write(int nodeId, LeaseRecord old, LeaseRecord next) {
        store.call(new Request.Swap(LeaseRecord.key(nodeId), old == null ? null : old.encode(), next.encode()));
    }
}
