package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.testkit.Await;
import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.SteppedClock;
import io.mintmark.testkit.Together;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Real processes on a file registry. */
@Execution(ExecutionMode.CONCURRENT)
class StandaloneBoxIT {
    @TempDir
    Path folder;

    @Test
    void aStepBackOfThreeMillisecondsIsWaitedOut() throws IOException {
        SteppedClock clock = new SteppedClock(folder);
        try (BoxProcess box = stepped(clock);
                Wire wire = new Wire(box.port())) {
            // Each step falls inside a run of batches, when the last ID is no older than the step.
            for (int step = 1; step <= 10; step++) {
                wire.send("GET /v1/ids?count=10000 HTTP/1.1\r\nAccept: text/plain\r\n\r\n".repeat(3)
                        + "GET /livez HTTP/1.1\r\n\r\n");
                wire.until("\r\n\r\n");
                clock.set(Duration.ofMillis(-3L * step));
                assertThat(wire.until("alive\n")
                                .lines()
                                .filter(line -> line.matches("\\d{19}"))
                                .toList())
                        .hasSize(30_000)
                        .isSorted();
            }
            assertThat(box.process().output()).doesNotContain("alarm");
        }
    }

    @Test
    void aStepBackOfTwoSecondsIsRefusedWithOneAlarmUntilTheClockHasCaughtUp() {
        SteppedClock clock = new SteppedClock(folder);
        try (BoxProcess box = stepped(clock);
                Caller caller = new Caller(box)) {
            Await.until("it has minted", () -> caller.ids().size() > 20);
            clock.set(Duration.ofSeconds(-2));
            Await.until("it is not ready", () -> box.get("/readyz").body().contains("clock_moved_back"));
            Await.until("it refuses", () -> !caller.refusals().isEmpty());
            int before = caller.ids().size();
            Await.until("it recovers", () -> caller.ids().size() > before);
            assertThat(box.get("/readyz").status()).isEqualTo(200);
            assertThat(caller.refusals()).containsOnly("clock_moved_back");
            assertThat(box.process().output()).containsOnlyOnce("alarm clock_moved_back");
            assertThat(box.get("/metrics").body()).contains("mintmark_alarms_total{kind=\"clock_moved_back\"} 1");
        }
    }

    @Test
    void aRestartWithTheClockBehindRepeatsNoId() {
        SteppedClock clock = new SteppedClock(folder);
        long last;
        try (BoxProcess killed = stepped(clock, "--node-id", "3", "--lease", "6s")) {
            last = killed.id();
        }
        clock.set(Duration.ofSeconds(-4));
        try (BoxProcess restarted = stepped(clock, "--node-id", "3", "--lease", "6s")) {
            assertThat(restarted.id()).isGreaterThan(last);
        }
    }

    @Test
    void aRequestUnderWayAtSigtermSucceedsAndThenTheLeaseIsReleased() throws IOException {
        try (BoxProcess box = BoxProcess.start(folder, "--registry", "file:registry", "--node-id", "3")
                        .ready();
                Wire idle = new Wire(box.port());
                Wire busy = new Wire(box.port())) {
            idle.send("GET /livez HTTP/1.1\r\n\r\n").until("alive\n");
            busy.send("POST /v1/id HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n")
                    .until("\r\n\r\n");
            box.process().terminate();
            assertThat(idle.untilClosed()).isEmpty();
            assertThat(busy.send("{}").untilClosed())
                    .startsWith("HTTP/1.1 200")
                    .contains("connection: close", "{\"id\":");
            assertThat(box.process().exitStatus()).isZero();
            assertThat(box.process().output()).contains("released node id 3");
            assertThat(folder.resolve("registry/node-3")).content().contains(" holder= ");
        }
    }

    @Test
    void processesThatShareAStandaloneRegistryShareNoId() throws Exception {
        Map<String, String> environment = Map.of("XDG_STATE_HOME", folder.toString());
        List<String> next = List.of(
                "next",
                "--standalone",
                "-n",
                "20000",
                "--layout",
                "time=41,node=2,sequence=4,epoch=2020-01-01T00:00:00Z");
        List<String> outputs = Together.run(4, index -> {
            Child child = BoxProcess.mintmark(folder, environment, next);
            assertThat(child.exitStatus()).as(child.output()).isZero();
            return child.output();
        });
        assertThat(outputs)
                .allMatch(output ->
                        output.contains(folder.resolve("mintmark/registry").toString()));
        assertThat(outputs.stream()
                        .flatMap(String::lines)
                        .filter(line -> line.matches("\\d+"))
                        .distinct()
                        .count())
                .isEqualTo(80_000);
    }

    private BoxProcess stepped(SteppedClock clock, String... options) {
        List<String> all = Stream.concat(Stream.of("--registry", "file:registry"), Stream.of(options))
                .toList();
        return BoxProcess.start(folder, Ports.free(), clock.environment(), all).ready();
    }
}
