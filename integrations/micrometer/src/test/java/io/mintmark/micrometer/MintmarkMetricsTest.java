package io.mintmark.micrometer;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.mintmark.IdUnavailableException;
import io.mintmark.Mintmark;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MintmarkMetricsTest {
    @Test
    void theMetersFollowTheBox(@TempDir Path folder) {
        SimpleMeterRegistry meters = new SimpleMeterRegistry();
        Mintmark box = Mintmark.builder().registry("file:" + folder).lanes(2).open();
        new MintmarkMetrics(box).bindTo(meters);
        box.nextId();
        box.nextIds(9000);
        assertThat(meters.get("mintmark.ids").functionCounter().count()).isEqualTo(9001);
        assertThat(meters.get("mintmark.ready").gauge().value()).isEqualTo(1);
        assertThat(meters.get("mintmark.node.ids.held").gauge().value()).isEqualTo(2);
        assertThat(meters.get("mintmark.lease.remaining").timeGauge().value(SECONDS))
                .isPositive()
                .isLessThanOrEqualTo(30);

        box.close();
        assertThatThrownBy(box::nextId).isInstanceOf(IdUnavailableException.class);
        assertThat(meters.get("mintmark.refusals")
                        .tag("reason", "no_lease")
                        .functionCounter()
                        .count())
                .isEqualTo(1);
        assertThat(meters.get("mintmark.alarms")
                        .tag("kind", "lease_lost")
                        .functionCounter()
                        .count())
                .isZero();
        assertThat(meters.get("mintmark.ready").gauge().value()).isZero();
    }
}
