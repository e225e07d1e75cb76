package io.mintmark.internal.lease;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.Alarm.Kind;
import io.mintmark.Layout;
import io.mintmark.internal.lease.LeaseConfig.IfEmpty;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A box with 64 lanes, on a store that takes its time over every call. */
class SlowStoreTest extends LeaseFixture {
    private Rig box;
    private long callMillis;
    private int rests;

    @ParameterizedTest
    @ValueSource(longs = {150, 200})
    void allLanesAreClaimedInOnePassAndKept(long millis) {
        start(30_000, millis);
        run(100 * callMillis, () -> {});
        assertThat(box.view().attempted()).isTrue();

        run(300_000, () -> assertThat(runningLanes()).isEqualTo(64));
        assertThat(box.view().lastFailure()).isNull();
        assertThat(box.alarms).isEmpty();
        assertThat(rests).isGreaterThan(10);
    }

    @Test
    void atTwiceTheDistanceNearlyAllLanesRunAndTheBoxWarns() {
        start(30_000, 300);
        run(30_000, () -> {});
        run(300_000, () -> assertThat(runningLanes()).isGreaterThanOrEqualTo(60));
        assertThat(box.alarms).containsExactly(Kind.RENEWAL_FAILING);
    }

    @Test
    void aLaneThatIsLostIsClaimedAgainThoughRenewalsNeverStop() {
        start(30_000, 150);
        run(30_000, () -> {});
        store.entries.put(LeaseRecord.key(box.view().held().get(0).nodeId()), "junk");
        run(40_000, () -> {});
        assertThat(box.alarms).containsExactly(Kind.RECORD_CORRUPT);
        assertThat(runningLanes()).isEqualTo(64);
    }

    @Test
    void underAShortLeaseTheBoxMintsWithSomeLanesAndSaysSo() {
        start(6000, 150);
        run(120_000, () -> assertThat(runningLanes()).isBetween(1L, 63L));
        assertThat(box.alarms).containsExactly(Kind.RENEWAL_FAILING);
        assertThat(box.alarmMessages.get(0)).contains("64 lanes", "6000ms", "fewer --lanes");
    }

    private void start(long leaseMillis, long millis) {
        box = rig(new LeaseConfig(Layout.DEFAULT, 0, null, leaseMillis, IfEmpty.ASSUME_NEW, false, "a"), 64, 0);
        callMillis = millis;
        while (!box.mints()) {
            run(1, () -> {});
        }
    }

    private long runningLanes() {
        return box.view().held().stream()
                .filter(grant -> grant.covers(storeMillis))
                .count();
    }

    /** Runs the check just before each reply, when the grants are at their oldest. */
    private void run(long millis, Runnable check) {
        for (long endMillis = storeMillis + millis; storeMillis < endMillis; ) {
            box.leases.tick(false);
            Leases.Call call = box.leases.nextCall();
            long passing = call == null ? box.millisUntilDue() : callMillis;
            box.clock.pass(passing);
            storeMillis += passing;
            check.run();
            if (call == null) {
                rests++;
            } else {
                box.make(call);
            }
        }
    }
}
