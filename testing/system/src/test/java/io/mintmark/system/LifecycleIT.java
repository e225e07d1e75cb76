package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.mintmark.Mintmark;
import io.mintmark.cli.Main;
import io.mintmark.internal.clock.SystemClock;
import io.mintmark.internal.file.FileStore;
import io.mintmark.internal.mint.BrokenInvariant;
import io.mintmark.server.Credentials;
import io.mintmark.server.Server;
import io.mintmark.server.net.Watchdog;
import io.mintmark.server.service.Access;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.ForwardingStore;
import io.mintmark.testkit.Ports;
import io.mintmark.v1.IdServiceGrpc;
import io.mintmark.v1.NextIdRequest;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a server stops: in order when it is told to, and at once when it cannot go on. */
class LifecycleIT {
    @TempDir
    Path folder;

    /** A server in which one thread is interrupted once a file appears, which no timer expects. */
    static final class Sabotaged {
        public static void main(String[] args) {
            new Thread(() -> {
                        Await.until("told", () -> Files.exists(Path.of("now")));
                        Thread.getAllStackTraces().keySet().stream()
                                .filter(thread -> thread.getName().equals("mintmark-reload"))
                                .forEach(Thread::interrupt);
                    })
                    .start();
            Main.main(args);
        }

        private Sabotaged() {}
    }

    /** A server whose box meets what it takes for a bug of its own, once a file appears. */
    static final class Buggy {
        public static void main(String[] args) throws IOException {
            Store store = new ForwardingStore(new FileStore(Path.of("registry"), SystemClock.INSTANCE)) {
                @Override
                public String read(String key) throws StoreException {
                    BrokenInvariant.check(!Files.exists(Path.of("now")), "as told");
                    return super.read(key);
                }
            };
            Server.run(
                    new Server.Settings(
                            new Server.Address("", "", new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)),
                            null,
                            null,
                            new Credentials(null, null),
                            new Access.Policy(null, false, null),
                            Duration.ZERO),
                    Mintmark.builder().store(store).datacenter(0).lease(Duration.ofSeconds(6)));
        }

        private Buggy() {}
    }

    @Test
    void aBoxThatStopsForGoodEndsTheServer() throws IOException {
        try (Child box = Child.java(folder, Map.of(), Buggy.class.getName(), List.of())) {
            box.awaitOutput("ready on");

            Files.createFile(folder.resolve("now"));

            assertThat(box.exitStatus()).isEqualTo(1);
            assertThat(box.output()).containsPattern("RegistryException: .*as told");
        }
    }

    @Test
    void aDrainingBoxIsUnreadyButServesEveryProtocol() throws IOException {
        try (FullBox box = FullBox.start(folder, Map.of(), "--drain", "6s");
                Wire kept = new Wire(box.http().port())) {
            var channel = box.channel();
            Await.sleep(Duration.ofMillis(1100));

            box.http().process().terminate();
            box.http().process().awaitOutput("draining");

            assertThat(box.http().get("/readyz").status()).isEqualTo(503);
            assertThat(box.http().id()).isPositive();
            assertThat(kept.send("GET /v1/id HTTP/1.1\r\n\r\n").untilClosed())
                    .startsWith("HTTP/1.1 200")
                    .contains("connection: close");
            assertThat(box.resp("PING\r\nNEXTID\r\n")).matches("-TRYAGAIN .* shutting down\r\n\\$19\r\n\\d+\r\n");
            assertThat(HealthGrpc.newBlockingStub(channel)
                            .check(HealthCheckRequest.getDefaultInstance())
                            .getStatus())
                    .isEqualTo(ServingStatus.NOT_SERVING);
            assertThat(IdServiceGrpc.newBlockingStub(channel)
                            .nextId(NextIdRequest.getDefaultInstance())
                            .getId())
                    .isPositive();
            assertThat(box.http().process().exitStatus()).isZero();
            assertThat(box.http().process().output()).contains("released node id 17");
        }
    }

    @Test
    void sighupDoesNotStopABoxThatHasNothingToReload() {
        try (BoxProcess box =
                BoxProcess.start(folder, "--registry", "file:registry").ready()) {
            box.process().signal("HUP");

            box.process().awaitOutput("nothing to reload");
            assertThat(box.id()).isPositive();
        }
    }

    @Test
    void aThreadThatDiesEndsTheProcessAndTheLogShowsTheCause() throws IOException {
        try (Child box = Child.java(
                folder,
                Map.of("MINTMARK_LOG_LEVEL", "debug"),
                Sabotaged.class.getName(),
                List.of("serve", "--registry", "file:registry", "--listen", "127.0.0.1:" + Ports.free()))) {
            box.awaitOutput("ready on");

            Files.createFile(folder.resolve("now"));

            assertThat(box.exitStatus()).isEqualTo(1);
            assertThat(box.output())
                    .contains("ERROR exiting, because mintmark-reload failed", "Caused by: java.lang.Interrupted");
        }
    }

    @Test
    void aBoxThatRunsOutOfBuffersExits() {
        try (FullBox box = FullBox.start(folder, Map.of("_JAVA_OPTIONS", "-XX:MaxDirectMemorySize=4m"));
                Crowd crowd = new Crowd(box, null).add(Abuse.UNREAD_RESPONSES, 100, 1)) {
            assertThat(box.http().process().exitStatus()).isEqualTo(1);
            assertThat(crowd.sent).hasPositiveValue();
            assertThat(box.http().process().output()).contains("exiting, because mintmark-io", "OutOfMemoryError");
        }
    }

    @Test
    void theWatchdogNoticesALoopThatHangsAndOneThatDied() {
        EventLoopGroup loops = new MultiThreadIoEventLoopGroup(2, NioIoHandler.newFactory());
        CompletableFuture<Boolean> hang = new CompletableFuture<>();
        loops.execute(hang::join);
        Watchdog watchdog = new Watchdog(loops, 2);
        watchdog.run();
        watchdog.run();
        assertThatThrownBy(watchdog::run).hasMessageContaining("hangs");

        hang.complete(true);
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
        assertThatThrownBy(watchdog::run).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void aFailureShowsItsCausesOnlyWhenAsked() throws IOException {
        try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String serve = "! mintmark serve --registry file:registry --listen 127.0.0.1:" + busy.getLocalPort();

            assertThat(Shell.run(folder, serve, Map.of())).hasLineCount(1);
            assertThat(Shell.run(folder, serve + " --log-level debug", Map.of()))
                    .contains("Caused by: java.net.BindException");
            assertThat(Shell.run(folder, serve + " --log-level debug --log-format json", Map.of()))
                    .hasLineCount(1)
                    .contains("\"stackTrace\":", "java.net.BindException");
        }
    }
}
