package io.mintmark.system;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.reflect.TypeToken;
import io.grpc.ManagedChannel;
import io.grpc.TlsChannelCredentials;
import io.mintmark.Layout;
import io.mintmark.client.MintmarkClient;
import io.mintmark.pem.Pem;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.HeavyLoad;
import io.mintmark.testkit.Project;
import io.mintmark.testkit.SelfSigned;
import io.mintmark.testkit.SteppedClock;
import io.mintmark.v1.NextIdRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Two boxes with TLS and a token go through all that operators do, under five kinds of caller. None loses a call. */
@ExtendWith(HeavyLoad.class)
class FailoverIT {
    private static final int CALLS_A_SECOND_EACH = Integer.getInteger("failover.rate", 1000) / 5;
    private static final String[] OPTIONS = {
        "--token-file", "tokens", "--tls-cert", "box.crt", "--tls-key", "box.key", "--drain", "3s"
    };

    @TempDir
    Path folder;

    private final List<AutoCloseable> running = new ArrayList<>();
    // What each caller has printed: a line with an ID, or else with a failure.
    private final Map<String, Supplier<String>> callers = new LinkedHashMap<>();
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2);
    private final List<Child> programs = new ArrayList<>();
    private volatile String token;

    @AfterEach
    void stopAll() throws Exception {
        threads.shutdownNow();
        for (AutoCloseable each : running) {
            each.close();
        }
    }

    @Test
    void aClockStepARollingRestartANewTokenAndANewCertificateCostNoCall() throws Exception {
        SelfSigned renewed = SelfSigned.make(folder, "renewed");
        Path ca = Files.writeString(
                folder.resolve("ca.crt"),
                Files.readString(SelfSigned.make(folder, "box").cert()) + Files.readString(renewed.cert()));
        Files.writeString(folder.resolve("tokens"), "old");
        giveCallers("old");
        SteppedClock clock = new SteppedClock(folder);
        List<FullBox> boxes = new ArrayList<>(List.of(
                keep(FullBox.start(folder, clock.environment(), OPTIONS)),
                keep(FullBox.start(folder, 18, Map.of(), OPTIONS))));
        startCallers(boxes.get(0), boxes.get(1), ca);
        long sinceNanos = System.nanoTime();
        awaitCalls(2);

        for (Duration step : List.of(Duration.ofSeconds(-2), Duration.ZERO)) {
            clock.set(step);
            awaitCalls(3);
        }
        assertThat(boxes.get(0).http().process().output()).contains("alarm clock_moved_back");

        changeTokens(boxes, "new\nold", 1);
        giveCallers("new");
        awaitCalls(3);
        changeTokens(boxes, "new", 2);
        awaitCalls(1);

        Files.copy(renewed.cert(), folder.resolve("box.crt"), StandardCopyOption.REPLACE_EXISTING);
        Files.copy(renewed.key(), folder.resolve("box.key"), StandardCopyOption.REPLACE_EXISTING);
        boxes.forEach(box -> box.http().process().awaitOutput("reloaded the TLS files"));
        awaitCalls(1);

        for (int i = 0; i < 2; i++) {
            boxes.get(i).http().process().terminate();
            assertThat(boxes.get(i).http().process().exitStatus()).isZero();
            boxes.set(i, keep(boxes.get(i).startAgain(folder, 20 + i, OPTIONS)));
            int nodeId = 20 + i;
            Await.until(
                    "the gRPC channel has found it",
                    () -> Tools.idsIn(callers.get("gRPC").get()).stream()
                            .anyMatch(id -> Layout.DEFAULT.decode(id).node() == nodeId));
        }
        awaitCalls(1);

        stopCallers();
        List<Long> all = new ArrayList<>();
        callers.forEach((name, output) -> {
            List<Long> ids = Tools.idsIn(output.get());
            System.out.println(name + ": " + ids.size() + " calls, by node id "
                    + ids.stream()
                            .collect(Collectors.groupingBy(
                                    id -> Layout.DEFAULT.decode(id).node(), Collectors.counting())));
            all.addAll(ids);
        });
        System.out.printf("%.0f calls a second%n", all.size() * 1e9 / (System.nanoTime() - sinceNanos));
        assertNoFailure();
        assertThat(all.stream().distinct().count()).isEqualTo(all.size());
    }

    private void startCallers(FullBox a, FullBox b, Path ca) throws Exception {
        Balancers balancers = keep(new Balancers(folder, a, b, ca));
        SSLContext trusting = SSLContext.getInstance("TLS");
        trusting.init(null, Pem.trust(ca).getTrustManagers(), null);
        MintmarkClient client = keep(MintmarkClient.builder()
                .servers("https://127.0.0.1:" + balancers.plainHttp)
                .sslContext(trusting)
                .token(() -> token)
                .build());
        call("Java client", client::nextId);

        ManagedChannel channel = GrpcChannels.to(
                        a,
                        b,
                        TlsChannelCredentials.newBuilder()
                                .trustManager(ca.toFile())
                                .build())
                .defaultServiceConfig(new Gson()
                        .fromJson(
                                Files.readString(Project.file("deploy/failover/grpc-service-config.json")),
                                new TypeToken<Map<String, ?>>() {}))
                .build();
        running.add(channel::shutdownNow);
        call(
                "gRPC",
                () -> FullBox.stub(channel, "Bearer " + token)
                        .nextId(NextIdRequest.getDefaultInstance())
                        .getId());

        Map.of("curl behind nginx", balancers.nginx, "curl behind HAProxy", balancers.haproxyHttp)
                .forEach((name, port) ->
                        run(name, "sh", "-c", """
                        while [ ! -e stop ]; do
                            for i in 1 2 3 4; do
                                %s -sSN -u ":$(cat token)" --rate %d/s 'http://127.0.0.1:%d/v1/id?n=[1-%2$d]' &
                            done
                            wait
                        done
                        """.formatted(Tools.curl(), CALLS_A_SECOND_EACH / 4, port)));

        String manual = Manual.page("failover").section("Redis").blocks("js").get(0);
        String setUp = manual.substring(0, manual.indexOf("});") + 3)
                .replace("port: 8412", "tls: {ca: fs.readFileSync('ca.crt')}, password: token(), port: %d");
        Map.of(
                        "ioredis behind HAProxy",
                        balancers.haproxyRedis,
                        "ioredis behind a plain balancer",
                        balancers.plainRedis)
                .forEach((name, port) -> run(name, Tools.nodeWithClients(folder), "-e", """
                        const fs = require("fs");
                        const token = () => fs.readFileSync("token", "utf8");
                        %s
                        const began = performance.now();
                        const calls = [];
                        const timer = setInterval(() => {
                          if (boxes.options.password !== token()) {
                            boxes.auth(boxes.options.password = token());
                          }
                          while (calls.length < (performance.now() - began) * %d / 2000) {
                            calls.push(boxes.call("NEXTID").then(console.log, console.log));
                          }
                          if (fs.existsSync("stop")) {
                            clearInterval(timer);
                            Promise.all(calls).then(() => boxes.disconnect());
                          }
                        }, 10);
                        """.formatted(
                                setUp.formatted(port), CALLS_A_SECOND_EACH)));
    }

    @SuppressWarnings("JdkObsolete") // Two threads use the buffer.
    private void call(String name, LongSupplier ids) {
        StringBuffer output = new StringBuffer();
        callers.put(name, output::toString);
        var unused = threads.scheduleAtFixedRate(
                () -> {
                    try {
                        output.append(ids.getAsLong() + "\n");
                    } catch (RuntimeException e) {
                        output.append(e + "\n");
                    }
                },
                0,
                1_000_000 / CALLS_A_SECOND_EACH,
                MICROSECONDS);
    }

    private void run(String name, String... command) {
        Child program = keep(Child.start(folder, List.of(command), Map.of()));
        programs.add(program);
        callers.put(name, program::output);
    }

    private void stopCallers() throws IOException, InterruptedException {
        Files.createFile(folder.resolve("stop"));
        threads.shutdown();
        assertThat(threads.awaitTermination(1, MINUTES)).isTrue();
        assertThat(programs).map(Child::exitStatus).containsOnly(0);
    }

    /** Waits until every caller has made more calls, for about this long. */
    private void awaitCalls(int seconds) {
        Map<String, Integer> before = new LinkedHashMap<>();
        callers.forEach((name, output) -> before.put(name, output.get().length()));
        Await.sleep(Duration.ofSeconds(seconds));
        callers.forEach((name, output) ->
                Await.until(name + " goes on", () -> output.get().length() > before.get(name)));
        assertNoFailure();
    }

    private void assertNoFailure() {
        callers.forEach((name, output) -> {
            String text = output.get();
            assertThat(text.substring(0, text.lastIndexOf('\n') + 1)
                            .lines()
                            .filter(line -> !line.matches("\\d{19}|\\{\"id\":\"\\d{19}\"}"))
                            .limit(5))
                    .as(name)
                    .isEmpty();
        });
    }

    private void changeTokens(List<FullBox> boxes, String tokens, int reloads) throws IOException {
        Files.writeString(folder.resolve("tokens"), tokens);
        for (FullBox box : boxes) {
            Await.until(
                    "it has reloaded",
                    () -> box.http().process().output().split("reloaded the tokens", -1).length > reloads);
        }
    }

    private void giveCallers(String next) throws IOException {
        token = next;
        Files.move(
                Files.writeString(folder.resolve("draft"), next),
                folder.resolve("token"),
                StandardCopyOption.ATOMIC_MOVE);
    }

    private <T extends AutoCloseable> T keep(T part) {
        running.add(0, part);
        return part;
    }
}
