package io.mintmark.simulation;

import io.mintmark.Layout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * The fleet and the mix of faults that a seed picks. Each seed leaves some faults out, so that the others run deep.
 *
 * @param leases the lengths that boxes choose from; the first is the measure of the faults
 * @param lossRate how often each thing that can go wrong with a message does
 * @param hasEra whether the store's era shows its losses
 */
record Scenario(
        Kind kind,
        Layout layout,
        int boxes,
        int datacenters,
        List<Long> leases,
        List<Sight> faults,
        double lossRate,
        long faultGapMillis,
        boolean hasEra) {
    static final long SHORT_LEASE_MILLIS = 6000;

    private static final List<Sight> LOSSES =
            List.of(Sight.LAST_WRITES_LOST, Sight.RESTORE, Sight.RESTORE, Sight.WIPE, Sight.RECORDS_DELETED);

    enum Kind {
        /** The first defence: a store that keeps its writes, and whose clock may be wrong. */
        DURABLE,
        /** The same in a file registry, which has no second clock. */
        LOCAL,
        /** The second defence: a store with a right clock that forgets, one loss at a time. */
        FORGETFUL,
        /** A layout with no spare ids, in a store that is wiped again and again. */
        WIPED
    }

    static Scenario of(SplittableRandom random) {
        Kind kind = List.of(Kind.DURABLE, Kind.DURABLE, Kind.LOCAL, Kind.FORGETFUL, Kind.FORGETFUL, Kind.WIPED)
                .get(random.nextInt(6));
        List<Sight> faults = new ArrayList<>(List.of(random.nextBoolean() ? Sight.CRASH : Sight.ORDERLY_STOP));
        Stream.of(
                        Sight.CLOCK_STEP_BACK,
                        Sight.CLOCK_STEP_FORWARD,
                        Sight.CLOCK_DRIFT,
                        Sight.PAUSE,
                        Sight.SUSPEND,
                        Sight.CRASH,
                        Sight.ERROR_INSIDE_A_STEP,
                        Sight.ORDERLY_STOP,
                        Sight.OUTAGE)
                .filter(fault -> random.nextInt(3) > 0)
                .forEach(faults::add);
        Stream.of(Sight.RESERVATION, Sight.INIT, Sight.STORE_RESTART)
                .filter(fault -> kind != Kind.WIPED && random.nextInt(4) == 0)
                .forEach(faults::add);
        if (kind == Kind.WIPED) {
            faults.add(Sight.WIPE);
        } else if (kind == Kind.FORGETFUL) {
            faults.add(LOSSES.get(random.nextInt(LOSSES.size())));
        } else if (kind == Kind.DURABLE && random.nextInt(3) == 0) {
            faults.add(Sight.STORE_CLOCK_STEP);
        }
        List<Long> leases = leasesOf(kind, random);
        return new Scenario(
                kind,
                layoutOf(kind, random),
                random.nextInt(2, kind == Kind.FORGETFUL ? 7 : 9),
                random.nextInt(1, 3),
                leases,
                faults,
                random.nextInt(4) * random.nextDouble(0.015),
                random.nextLong(leases.get(0) / 6, leases.get(0)),
                random.nextInt(4) > 0);
    }

    long leaseMillis() {
        return leases.get(0);
    }

    long longestLeaseMillis() {
        return Collections.max(leases);
    }

    boolean forgets() {
        return kind == Kind.FORGETFUL || kind == Kind.WIPED;
    }

    /** How far ahead of true time a clock can put IDs and records without the clock gate being able to tell. */
    long unseenLeadMillis() {
        return kind == Kind.LOCAL || faults.contains(Sight.STORE_CLOCK_STEP) ? 2 * leaseMillis() : 0;
    }

    /** Few node ids and a short sequence make boxes meet. Some seeds have the default layout instead. */
    private static Layout layoutOf(Kind kind, SplittableRandom random) {
        if (kind != Kind.WIPED && random.nextInt(30) == 0) {
            return Layout.DEFAULT;
        }
        int nodeBits = kind == Kind.FORGETFUL ? random.nextInt(3, 6) : random.nextInt(1, kind == Kind.WIPED ? 4 : 5);
        return Layout.parse(
                "time=41,node=%d,sequence=%d,epoch=2020-01-01T00:00:00Z".formatted(nodeBits, random.nextInt(4)));
    }

    private static List<Long> leasesOf(Kind kind, SplittableRandom random) {
        return switch (kind) {
            case DURABLE, LOCAL -> List.of(SHORT_LEASE_MILLIS, SHORT_LEASE_MILLIS * 3 / 4);
            case WIPED -> List.of(SHORT_LEASE_MILLIS);
            case FORGETFUL -> random.nextBoolean() ? List.of(30_000L) : List.of(30_000L, 15_000L, 60_000L);
        };
    }
}
