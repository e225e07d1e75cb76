package io.mintmark.system;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.ConnectivityState;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.mintmark.Layout;
import io.mintmark.client.MintmarkClient;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.Project;
import io.mintmark.testkit.SteppedClock;
import io.mintmark.v1.IdServiceGrpc;
import io.mintmark.v1.NextIdRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two boxes, of which the first comes to refuse. Callers have their default settings. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SheddingIT {
    private Path folder;
    private SteppedClock clock;

    @AutoClose
    private FullBox first;

    @AutoClose
    private FullBox second;

    @BeforeAll
    void serve(@TempDir Path temporary) {
        folder = temporary;
        clock = new SteppedClock(folder);
        first = FullBox.start(folder, clock.environment());
        second = FullBox.start(folder, 18, Map.of());
    }

    @BeforeEach
    void bothAreReady() {
        clock.set(Duration.ZERO);
        Await.until("it mints", () -> first.http().get("/v1/id").status() == 200);
        Await.sleep(Duration.ofMillis(300)); // The box has to see that the last episode ended.
    }

    @Test
    void aStockGrpcChannelLeavesTheRefusingBoxAndANewOneSkipsIt() throws IOException {
        ManagedChannel early = GrpcChannels.to(first, second, InsecureChannelCredentials.create())
                .build();
        ManagedChannel late = GrpcChannels.to(first, second, InsecureChannelCredentials.create())
                .build();
        first.channels().addAll(List.of(early, late));
        assertComeFrom(17, () -> nextId(early));

        refuseUntilIdleCallersAreShed();

        Await.until("it has heard", () -> early.getState(false) != ConnectivityState.READY);
        assertComeFrom(18, () -> nextId(early));
        assertComeFrom(18, () -> nextId(late));
    }

    @Test
    void theJavaClientBehindOneAddressLosesNoCall() throws IOException {
        try (Balancers balancers = new Balancers(folder, first, second, null)) {
            for (int round = 0; round < 4; round++) {
                bothAreReady();
                try (MintmarkClient client = MintmarkClient.builder()
                        .servers("http://127.0.0.1:" + balancers.plainHttp)
                        .build()) {
                    client.nextId();
                    clock.set(Duration.ofMinutes(-10));
                    assertComeFrom(18, client::nextId);
                }
            }
        }
    }

    @Test
    void theManualsExamplesReachTheOtherBox() throws IOException {
        for (String file : List.of("proto/mintmark/v1/id_service.proto", "deploy/failover/grpc-service-config.json")) {
            Files.copy(Project.file(file), folder.resolve(Path.of(file).getFileName()));
        }
        Manual page = Manual.page("failover");
        try (Balancers balancers = new Balancers(folder, first, second, null)) {
            clock.set(Duration.ofMinutes(-10));
            for (int port : List.of(balancers.haproxyHttp, balancers.nginx)) {
                String curl = page.blocks("sh").get(0).replace("8410", "" + port);
                assertComeFrom(18, Tools.idsIn(Shell.run(folder, curl.repeat(10), Map.of())));
            }
            for (String example : page.blocks("js")) {
                String script = example.replace("8412", "" + balancers.plainRedis)
                        .replace(
                                "dns:ids.example.com:7411",
                                "ipv4:127.0.0.1:" + first.grpcPort() + ",127.0.0.1:" + second.grpcPort());
                for (int run = 0; run < 2; run++) {
                    assertComeFrom(18, Tools.idsIn(Child.run(folder, Tools.nodeWithClients(folder), "-e", script)));
                }
            }
        }
    }

    @Test
    void aConnectionThatComesLaterStaysUntilItIsRefused() throws IOException {
        refuseUntilIdleCallersAreShed();

        try (Wire redis = new Wire(first.respPort())) {
            Await.sleep(Duration.ofMillis(1500));
            assertThat(redis.send("ECHO a\r\n").until("a\r\n")).isEqualTo("$1\r\na\r\n");
            assertThat(redis.send("PING\r\n").untilClosed()).startsWith("-TRYAGAIN clock_moved_back");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"NEXTID", "GET /v1/id HTTP/1.1\r\n", "GET /v1/status HTTP/1.1\r\n"})
    void aRefusalClosesItsConnectionButNoCallerCanReconnectInATightLoop(String request) throws IOException {
        clock.set(Duration.ofMinutes(-10));
        long sinceNanos = System.nanoTime();

        for (int i = 0; i < 20; i++) {
            try (Wire wire = new Wire(request.startsWith("GET") ? first.http().port() : first.respPort())) {
                assertThat(wire.send(request + "\r\n").untilClosed())
                        .contains("clock_moved_back")
                        .containsAnyOf("connection: close", "-TRYAGAIN");
            }
        }

        assertThat(NANOSECONDS.toMillis(System.nanoTime() - sinceNanos))
                .as("the box holds each back, however fast the machine is")
                .isGreaterThanOrEqualTo(20 * 25);
    }

    private void refuseUntilIdleCallersAreShed() throws IOException {
        try (Wire http = new Wire(first.http().port());
                Wire redis = new Wire(first.respPort())) {
            redis.send("PING\r\n").until("\n");
            clock.set(Duration.ofMinutes(-10));
            assertThat(http.untilClosed() + redis.untilClosed()).isEmpty();
        }
    }

    private static long nextId(ManagedChannel channel) {
        return IdServiceGrpc.newBlockingStub(channel)
                .nextId(NextIdRequest.getDefaultInstance())
                .getId();
    }

    private static void assertComeFrom(int nodeId, LongSupplier ids) {
        assertComeFrom(nodeId, LongStream.generate(ids).limit(50).boxed().toList());
    }

    private static void assertComeFrom(int nodeId, List<Long> ids) {
        assertThat(ids).map(id -> Layout.DEFAULT.decode(id).node()).containsOnly(nodeId);
    }
}
