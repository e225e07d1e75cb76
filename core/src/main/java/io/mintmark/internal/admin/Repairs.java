package io.mintmark.internal.admin;

import io.mintmark.Registry.Damage;
import io.mintmark.internal.config.Options;
import io.mintmark.internal.lease.Header;
import io.mintmark.internal.lease.LeaseRecord;
import io.mintmark.internal.lease.RegistryState;
import io.mintmark.internal.result.Results;
import io.mintmark.store.StoreException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** Finds the records that no box can use, corrupt ones and bounds that a wrong clock put far ahead, and fixes them. */
public final class Repairs {
    private static final String REPEATS = "IDs that were dated ahead may be minted again when that time comes; ";

    private record Repair(Damage damage, String stored, String fixed) {}

    private final Records records;
    private final RandomGenerator random;
    private final Map<String, String> listing;
    private final RegistryState registry;
    private final long storeMillis;
    private final long settledMillis;

    public Repairs(Records records, RandomGenerator random) throws StoreException {
        this.records = records;
        this.random = random;
        registry = records.state();
        listing = records.store().list();
        storeMillis = records.store().clockMillis();
        settledMillis = storeMillis + registry.header().settlingMillis();
    }

    public List<Damage> find() {
        return plan().stream().map(Repair::damage).toList();
    }

    /** A record that has changed since it was found has a holder, and is left alone. */
    public List<Damage> fix() throws StoreException {
        List<Damage> fixed = new ArrayList<>();
        for (Repair repair : plan()) {
            if (records.store().compareAndSet(repair.damage.key(), repair.stored, repair.fixed)) {
                fixed.add(repair.damage);
            }
        }
        if (isFarAhead(registry.fence().floorMillis())) {
            records.updateFence(fence -> fence.withFloor(storeMillis));
        }
        if (isFarAhead(registry.fence().birthMillis())) {
            records.updateFence(fence -> fence.withBirth(storeMillis));
        }
        return fixed;
    }

    private List<Repair> plan() {
        List<Repair> plan = new ArrayList<>();
        Header header = registry.header();
        if (isFarAhead(registry.grantFloorMillis())) {
            String problem = "no box may mint before " + Instant.ofEpochMilli(registry.grantFloorMillis());
            plan.add(new Repair(
                    new Damage(new Results.Damage(Header.KEY, problem, REPEATS + "restart the boxes afterwards")),
                    header.encode(),
                    header.withNotBefore(storeMillis).encode()));
        }
        LeaseRecord.Listing found = LeaseRecord.parseAll(listing);
        for (int nodeId : found.corrupt()) {
            plan.add(
                    freeing(
                            nodeId,
                            settledMillis,
                            "it is corrupt",
                            "its bound is unknown, so the id is free only after the settling time; if it was reserved, reserve it again"));
        }
        found.records().forEach((nodeId, record) -> {
            if (isFarAhead(record.mintUntilMillis()) && !record.isReserved() && !record.isMoved()) {
                plan.add(freeing(
                        nodeId,
                        record.isReleased() ? storeMillis : settledMillis,
                        "its bound lies in the future, at " + Instant.ofEpochMilli(record.mintUntilMillis()),
                        REPEATS
                                + (record.isReleased()
                                        ? "audit for future IDs first"
                                        : "stop " + record.holder() + " first")));
            }
        });
        return plan;
    }

    /** A file registry does not know its longest lease. */
    private boolean isFarAhead(long millis) {
        return millis > settledMillis + (records.store().isLocal() ? Options.MAX_LEASE.toMillis() : 0);
    }

    private Repair freeing(int nodeId, long boundMillis, String problem, String risk) {
        String key = LeaseRecord.key(nodeId);
        return new Repair(
                new Damage(new Results.Damage(key, problem, risk)),
                listing.getOrDefault(key, ""),
                new LeaseRecord(boundMillis, LeaseRecord.NOBODY, random.nextLong()).encode());
    }
}
