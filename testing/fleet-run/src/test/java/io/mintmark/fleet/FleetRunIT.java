package io.mintmark.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.IdSource;
import io.mintmark.testkit.HeavyLoad;
import io.mintmark.testkit.Programs;
import io.mintmark.testkit.SteppedClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(HeavyLoad.class)
class FleetRunIT {
    @Test
    void theShortRunHasNoDuplicateAndNoFailedCall(@TempDir Path folder) throws IOException {
        Programs.find("etcd", "apt-get install etcd-server");
        new SteppedClock(folder).set(Duration.ZERO);
        Path ids = folder.resolve("ids");
        assertThat(FleetRun.run(
                        "--short",
                        "--seed",
                        "1",
                        "--rate",
                        "2000",
                        "--ids-file",
                        ids.toString(),
                        "--report",
                        folder.toString()))
                .isZero();
        assertThat(Files.readAllLines(ids)).hasSizeGreaterThan(50_000).doesNotHaveDuplicates();
        assertThat(folder.resolve("timeline.svg"))
                .content()
                .contains("dc0a", "dc0b", "dc1a", "dc1b", "data centre lost", "etcd restored")
                .doesNotContain("unknown");
    }

    @Test
    void aDuplicateOrAFailedCallFailsARun() throws InterruptedException {
        AtomicLong calls = new AtomicLong();
        assertThat(findings(calls::incrementAndGet).passed()).isTrue();
        assertThat(findings(() -> 1).summary()).contains("99 duplicates");
        assertThat(findings(() -> 1).passed()).isFalse();
        assertThat(findings(() -> {
                            throw new IllegalStateException("refused");
                        })
                        .passed())
                .isFalse();
    }

    private static Findings findings(LongSupplier ids) throws InterruptedException {
        IdSource source = new IdSource() {
            @Override
            public long nextId() {
                return ids.getAsLong();
            }

            @Override
            public void nextIds(long[] into) {
                Arrays.setAll(into, i -> nextId());
            }
        };
        Load load = new Load(List.of(source), 100, 1);
        load.start();
        return new Findings(load, load.finish(), List.of(new Findings.Episode("warm-up", 0, 0)), List.of());
    }
}
