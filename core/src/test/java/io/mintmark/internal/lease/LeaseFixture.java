package io.mintmark.internal.lease;

import static io.mintmark.internal.clock.ManualClock.T;

import io.mintmark.store.MemoryStore;

/** A store in memory with a clock of its own, and the boxes around it. */
abstract class LeaseFixture {
    static final Request READ_CLOCK = new Request.ReadClock();

    long storeMillis = T;
    final MemoryStore store = new MemoryStore(() -> storeMillis);

    void put(int nodeId, long untilMillis, String holder) {
        store.entries.put(LeaseRecord.key(nodeId), new LeaseRecord(untilMillis, holder, 99).encode());
    }

    LeaseRecord record(int nodeId) {
        return LeaseRecord.parse(nodeId, store.read(LeaseRecord.key(nodeId)));
    }

    Fence fence() {
        return Fence.parse(store.read(Fence.KEY));
    }

    Header header() {
        return Header.parse(store.read(Header.KEY));
    }

    /** A box whose clock reads the same as the store's. */
    Rig rig(LeaseConfig config, int lanes, long seed) {
        return new Rig(store, config, lanes, seed, storeMillis);
    }
}
