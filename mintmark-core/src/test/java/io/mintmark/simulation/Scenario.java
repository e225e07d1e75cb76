package io.mintmark.simulation;

import io.mintmark.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * The fleet and the mix of faults that a seed picks. Each seed leaves some faults out, so that the others run deep.
 *
 * @param lossRate how often each thing that can go wrong with a message does
 * @param overlapping whether a box's lanes call the store at the same time
 */
record Scenario(
        Kind kind,
        Layout layout,
        int boxes,
        int datacenters,
        List<Sight> faults,
        double lossRate,
        long faultGapMillis,
        boolean overlapping) {
    static final long LEASE_MILLIS = 6000;

    enum Kind {
        /** One prepared registry for all, with leases of several lengths and a clock that may be wrong. */
        SHARED,
        /** A registry for each data centre, under the conditions for surviving a wipe. */
        WIPED,
        /** A file registry: no second clock and no settling time. */
        LOCAL
    }

    static Scenario of(SplittableRandom random) {
        Kind kind = List.of(Kind.SHARED, Kind.SHARED, Kind.WIPED, Kind.WIPED, Kind.LOCAL)
                .get(random.nextInt(5));
        Layout layout = Layout.parse("time=41,node=%d,sequence=%d,epoch=2020-01-01T00:00:00Z"
                .formatted(Math.min(3, random.nextInt(1, 6)), random.nextInt(4)));
        List<Sight> faults = new ArrayList<>(List.of(random.nextBoolean() ? Sight.CRASH : Sight.ORDERLY_STOP));
        Stream.of(
                        Sight.CLOCK_STEP_BACK,
                        Sight.CLOCK_STEP_FORWARD,
                        Sight.CLOCK_DRIFT,
                        Sight.PAUSE,
                        Sight.SUSPEND,
                        Sight.CRASH,
                        Sight.ORDERLY_STOP,
                        Sight.OUTAGE)
                .filter(fault -> random.nextInt(3) > 0)
                .forEach(faults::add);
        if (kind == Kind.WIPED) {
            faults.add(Sight.WIPE);
        } else if (kind == Kind.SHARED && random.nextInt(3) == 0) {
            faults.add(Sight.STORE_CLOCK_STEP);
        }
        return new Scenario(
                kind,
                layout,
                random.nextInt(2, 9),
                random.nextInt(1, 3),
                faults,
                random.nextInt(4) * random.nextDouble(0.04),
                random.nextLong(1000, 5000),
                random.nextInt(4) == 0);
    }

    /** How far ahead of true time a clock can put IDs and records without the clock gate being able to tell. */
    long unseenLeadMillis() {
        return kind == Kind.LOCAL || faults.contains(Sight.STORE_CLOCK_STEP) ? 2 * LEASE_MILLIS : 0;
    }
}
