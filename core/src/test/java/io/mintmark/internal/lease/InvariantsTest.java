package io.mintmark.internal.lease;

import static io.mintmark.internal.clock.ManualClock.T;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.mintmark.Alarm;
import io.mintmark.internal.mint.BrokenInvariant;
import io.mintmark.internal.mint.Grant;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Each check can fail, and a failure ends all minting. */
class InvariantsTest extends LeaseFixture {
    private static final LeaseConfig CONFIG =
            new LeaseConfig(Rig.FOUR_NODE_IDS, 0, null, 30_000, LeaseConfig.IfEmpty.ASSUME_NEW, false, "a");

    private final Rig box = rig(CONFIG, 1, 1);
    private final Context context = new Context(CONFIG, box.clock, new SplittableRandom(1), box);

    @Test
    void aLeaseChecksEachStep() {
        box.run();
        assertThatThrownBy(() -> lease(4)).hasMessageContaining("its own data centre");

        HeldLease lease = lease(3);
        lease.extend(context.now(), 1);
        assertThatThrownBy(() -> lease.extend(context.now(), 2)).hasMessageContaining("one write is in doubt");
        lease.land(false);
        assertThatThrownBy(() -> lease.confirm(null, null)).hasMessageContaining("a confirmed write");

        lease.written = true;
        lease.grant = new Grant(3, 0, T + 30_001);
        assertThatThrownBy(() -> lease.confirm(null, null)).hasMessageContaining("bounds the grant");
    }

    @Test
    void aBrokenInvariantIsNotRetried() {
        box.run();
        box.leases.recover(new OutOfMemoryError());
        assertThat(box.mints()).isTrue();

        box.leases.recover(catchThrowable(() -> BrokenInvariant.check(false, "a rule")));
        box.clock.pass(10_000);

        assertThat(box.mints()).isFalse();
        assertThat(box.run()).isEmpty();
        assertThat(box.leases.isFinished()).isTrue();
        assertThat(box.alarms).containsExactly(Alarm.Kind.INTERNAL_ERROR, Alarm.Kind.INTERNAL_ERROR);
    }

    private HeldLease lease(int nodeId) {
        return new HeldLease(context, nodeId, null, box.view().registry(), false);
    }
}
