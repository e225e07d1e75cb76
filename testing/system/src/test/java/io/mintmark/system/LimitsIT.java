package io.mintmark.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.Context;
import io.grpc.ManagedChannel;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthGrpc;
import io.mintmark.server.service.Limits;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.HeavyLoad;
import io.mintmark.v1.IdServiceGrpc;
import io.mintmark.v1.NextIdRequest;
import java.io.IOException;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A box with a 128 MB heap under abuse. In every test a normal caller is served throughout, on each protocol. */
@ExtendWith(HeavyLoad.class)
class LimitsIT {
    private final List<Wire> wires = new ArrayList<>();
    private FullBox box;
    private Caller normal;
    private IdServiceGrpc.IdServiceBlockingStub grpc;

    @BeforeEach
    void serve(@TempDir Path folder) {
        box = FullBox.start(folder, Map.of());
        grpc = IdServiceGrpc.newBlockingStub(box.channel());
        normal = new Caller(box.http());
        assertServed();
    }

    @AfterEach
    void theBoxHasLivedThroughIt() throws IOException {
        try (FullBox ending = box;
                Caller caller = normal) {
            for (Wire wire : wires) {
                wire.close();
            }
            assertServed();
            assertThat(caller.refusals()).isEmpty();
            assertThat(ending.http().process().output()).doesNotContain("ERROR", "SEVERE", "OutOfMemory");
        }
    }

    @Test
    void allAtOnce() throws Exception {
        for (int i = 0; i < 5000; i++) {
            open(box.ports().get(i % 3));
        }
        Wire slow = open(box.http().port()).send("GET /v1/id HTTP/1.1\r\nX-Slow: ");
        CompletableFuture<String> slowsReply = inBackground(() -> slow.until("}\n"));
        flood(open(box.respPort()), "NEXTIDS 10000\r\n");
        flood(open(box.http().port()), "GET /v1/ids?count=10000 HTTP/1.1\r\n\r\n");
        assertThat(open(box.respPort())
                        .send("*2\r\n$4\r\nECHO\r\n$500000000\r\n")
                        .untilClosed())
                .startsWith("-ERR Protocol error: more than 1024 bytes");
        sendRandomBytes();
        while (!slowsReply.isDone()) {
            slow.send("a");
            assertServed();
            Await.sleep(Duration.ofSeconds(1));
        }
        assertThat(slowsReply.get()).startsWith("HTTP/1.1 408");
        assertThat(box.metric("mintmark_ids_total"))
                .as("those who do not read are held back")
                .isLessThan(3_000_000);
    }

    @Test
    void pastTheLimitOfConnectionsThoseThatNeverAskedMakeRoom() throws IOException {
        Wire early = open(box.respPort());
        early.send("PING\r\n").until("\n");
        openAFew();
        Wire silent = open(box.http().port());
        for (int i = 0; i < Limits.CONNECTIONS + 200; i++) {
            open(box.http().port());
        }

        assertThat(silent.untilClosed()).isEmpty();
        assertThat(open(box.http().port()).send("GET /livez HTTP/1.1\r\n\r\n").finish())
                .startsWith("HTTP/1.1 200");
        assertServed();
        assertThat(early.send("PING\r\n").until("\n")).isEqualTo("+PONG\r\n");
        assertThat(box.metric("mintmark_connections")).isBetween(9000.0, 10_001.0);
    }

    @Test
    void aRequestThatIsEvictedHearsWhy() throws IOException {
        openAFew();
        Wire first = open(box.respPort()).send(Abuse.HALF_SENT_COMMAND.bytes(1));
        Wire second = open(box.http().port()).send(Abuse.HALF_SENT_HEADERS.bytes(1));
        Await.sleep(Duration.ofSeconds(1));
        for (int i = 0; i < 200; i++) {
            open(box.http().port()).send("GET / HTTP/1.1\r\nA: " + "a".repeat(8000));
        }

        assertThat(first.untilClosed()).startsWith("-TRYAGAIN overloaded");
        assertThat(second.untilClosed()).startsWith("HTTP/1.1 503").contains("overloaded");
    }

    @Test
    void pastTheLimitOfWaitingIdsBatchesAreRefusedAndTheirConnectionsStay() throws IOException {
        List<Wire> callers = new ArrayList<>();
        for (int i = 0; i < 1500; i++) {
            callers.add(open(box.respPort()));
        }
        Await.until("all are accepted", () -> box.metric("mintmark_connections") > 1500);
        box.http().process().freeze();
        for (Wire caller : callers) {
            caller.send("NEXTIDS 10000\r\n");
        }
        box.http().process().thaw();

        List<Wire> refused = new ArrayList<>();
        for (Wire caller : callers) {
            if (caller.until("\n").startsWith("-TRYAGAIN overloaded")) {
                refused.add(caller);
            }
        }
        assertThat(refused).hasSizeBetween(1, 900);
        assertThat(refused.get(0).send("PING\r\n").until("\n")).isEqualTo("+PONG\r\n");
    }

    @Test
    void grpcRefusesLargeMessagesAndMetadataAndQueuesCallsPastItsLimit() throws Exception {
        HealthCheckRequest large =
                HealthCheckRequest.newBuilder().setService("a".repeat(17_000)).build();
        assertThatThrownBy(() -> HealthGrpc.newBlockingStub(box.channel()).check(large))
                .hasMessageStartingWith("RESOURCE_EXHAUSTED");
        assertThatThrownBy(() ->
                        FullBox.stub(box.channel(), "a".repeat(17_000)).nextId(NextIdRequest.getDefaultInstance()))
                .hasStackTraceContaining("16384");

        ManagedChannel channel = box.channel();
        Context.CancellableContext watches = Context.current().withCancellation();
        watches.run(() -> {
            for (int i = 0; i < Limits.CALLS_PER_GRPC_CONNECTION; i++) {
                HealthGrpc.newBlockingStub(channel)
                        .watch(HealthCheckRequest.getDefaultInstance())
                        .next();
            }
        });
        var queued = inBackground(
                () -> "" + IdServiceGrpc.newBlockingStub(channel).nextId(NextIdRequest.getDefaultInstance()));
        Await.sleep(Duration.ofMillis(500));
        assertThat(queued).isNotDone();
        watches.close();
        Await.sleep(Duration.ofMillis(500));
        // The client library sends its queue only with its next write.
        IdServiceGrpc.newBlockingStub(channel).nextId(NextIdRequest.getDefaultInstance());
        assertThat(Tools.idsIn(queued.get())).hasSize(1);
    }

    @Test
    void aCrowdOfBulkCallersThatNeverReadStarvesNobodyAndFillsNoMemory() throws IOException {
        for (int i = 0; i < 900; i++) {
            open(box.respPort()).send("NEXTIDS 10000\r\n".repeat(i < 400 ? 30 : 1));
        }
        Await.until("the box drops some of them", () -> {
            assertServed();
            return box.metric("mintmark_rejections_total{cause=\"replies_unread\"}") > 0;
        });
    }

    @Test
    void oversizedAndMalformedCommandsEndTheirConnection() throws IOException {
        Map<String, String> commands = Map.of(
                "*2000000000\r\n",
                "more than 32 arguments",
                "*1\r\n*1\r\n",
                "array of bulk strings",
                "*1\r\n$-1\r\n",
                "array of bulk strings",
                "*x\r\n",
                "not a well-formed",
                "ECHO " + "a".repeat(5000) + "\r\n",
                "more than 4096 bytes",
                "a".repeat(65_537),
                "");
        for (Map.Entry<String, String> command : commands.entrySet()) {
            assertThat(open(box.respPort()).send(command.getKey()).until("\n"))
                    .startsWith("-ERR Protocol error")
                    .contains(command.getValue());
        }
    }

    private void sendRandomBytes() throws IOException {
        long seed = Long.getLong("limits.seed", System.nanoTime());
        System.out.println("random bytes from -Dlimits.seed=" + seed);
        Random random = new Random(seed);
        List<String> openings = List.of("", "*3\r\n$", "GET /", "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");
        for (int i = 0; i < 600; i++) {
            byte[] bytes = new byte[random.nextInt(3000)];
            random.nextBytes(bytes);
            try (Wire wire = new Wire(box.ports().get(i % 3))) {
                wire.send(openings.get(i % 4) + new String(bytes, ISO_8859_1)).finish();
            } catch (SocketException cutOff) {
                // A fair answer to nonsense.
            }
        }
    }

    private void assertServed() {
        assertThat(grpc.nextId(NextIdRequest.getDefaultInstance()).getId()).isPositive();
        assertThat(Tools.idsIn(inBackground(() -> box.resp("NEXTID\r\n")).join()))
                .hasSize(1);
        int before = normal.ids().size();
        Await.until("the HTTP caller is served", () -> normal.ids().size() > before);
    }

    /** Sends 100 MB of requests, or until the connection is closed, and reads nothing. */
    private static void flood(Wire wire, String request) {
        var unused = inBackground(() -> {
            for (int i = 0; i < 100; i++) {
                wire.send(request.repeat(1_000_000 / request.length()));
            }
            return "";
        });
    }

    private static CompletableFuture<String> inBackground(Callable<String> work) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return work.call();
                    } catch (Exception e) {
                        throw new CompletionException(e);
                    }
                },
                task -> new Thread(task).start());
    }

    /** The box spares the first few connections of each address. */
    private void openAFew() throws IOException {
        for (int i = 0; i < 10; i++) {
            open(box.respPort()).send("PING\r\n").until("\n");
        }
    }

    private Wire open(int port) throws IOException {
        Wire wire = new Wire(port);
        wires.add(wire);
        return wire;
    }
}
