package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.Layout;
import io.mintmark.client.MintmarkClient;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.Relay;
import io.mintmark.testkit.SteppedClock;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Java client and {@code next --server} against real boxes. */
@Execution(ExecutionMode.CONCURRENT)
class ClientIT {
    @TempDir
    Path folder;

    @Test
    void nextStreamsMoreIdsThanFitInItsHeapAndSurvivesADeadBox() {
        try (BoxProcess box = box("shared", Ports.free())) {
            Child next = BoxProcess.mintmark(
                    folder,
                    Map.of("_JAVA_OPTIONS", "-Xmx16m"),
                    List.of(
                            "next",
                            "-n",
                            "2500001",
                            "--server",
                            "http://127.0.0.1:" + Ports.free(),
                            "--server",
                            box.url()));
            assertThat(next.exitStatus()).isZero();
            long[] ids = next.output()
                    .lines()
                    .filter(line -> line.length() == 19)
                    .mapToLong(Long::parseLong)
                    .toArray();
            assertThat(ids).hasSize(2_500_001).isSorted();
        }
    }

    @Test
    void twoBoxesWithRegistriesOfTheirOwnAreRefused() {
        try (BoxProcess one = box("one", Ports.free());
                BoxProcess two = box("two", Ports.free())) {
            Stream.of(one, two).forEach(box -> box.get("/v1/status"));
            assertThatThrownBy(MintmarkClient.builder().servers(one.url(), two.url())::build)
                    .hasMessageContaining("could mint the same IDs");
        }
    }

    @Test
    void aBoxThatComesBackWithAnotherRegistryBetweenTwoCallsGivesNoId() {
        try (BoxProcess one = box("shared", Ports.free());
                BoxProcess two = box("shared", Ports.free());
                MintmarkClient client =
                        MintmarkClient.builder().servers(one.url(), two.url()).build()) {
            Await.until(
                    "both serve",
                    () -> LongStream.generate(client::nextId)
                                    .limit(4)
                                    .map(id -> Layout.DEFAULT.decode(id).node())
                                    .distinct()
                                    .count()
                            == 2);
            two.process().close();
            try (BoxProcess impostor = box("other", two.port())) {
                client.nextIds(50_000);
                assertThat(impostor.get("/metrics").body()).contains("\nmintmark_ids_total 0");
            }
        }
    }

    @Test
    void theDeadlineHoldsWhenTheCallersClockStepsBack() throws IOException {
        SteppedClock clock = new SteppedClock(folder);
        try (BoxProcess box = box("shared", Ports.free());
                Relay relay = new Relay(box.port())) {
            relay.rewriteReplies(reply -> {
                if (reply.contains("text/plain")) {
                    clock.set(Duration.ofDays(-1));
                    relay.cut();
                    return "";
                }
                return reply;
            });
            Child next = BoxProcess.mintmark(
                    folder,
                    clock.environment(),
                    List.of("next", "--timeout", "4s", "--server", "http://127.0.0.1:" + relay.port()));
            assertThat(next.exitStatus()).isEqualTo(1);
            assertThat(next.output()).contains("no box served within 4000ms").doesNotContain("\tat ");
            assertThat(box.get("/metrics").body()).as("the clock was stepped").contains("\nmintmark_ids_total 1");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anIdTakenAfterAnIdleSpellIsFresh(boolean prefetch) {
        try (BoxProcess box = box("shared", Ports.free())) {
            MintmarkClient.Builder builder = MintmarkClient.builder().servers(box.url());
            try (MintmarkClient client =
                    (prefetch ? builder.prefetch(1000, Duration.ofMillis(500)) : builder).build()) {
                LongStream.range(0, 700).forEach(i -> client.nextId());
                Await.sleep(Duration.ofSeconds(1));
                Instant asked = Instant.ofEpochMilli(System.currentTimeMillis());
                assertThat(Layout.DEFAULT.decode(client.nextId()).time()).isAfterOrEqualTo(asked);
            }
        }
    }

    private BoxProcess box(String registry, int port) {
        return BoxProcess.start(folder, port, Map.of(), List.of("--registry", "file:" + registry))
                .ready();
    }
}
