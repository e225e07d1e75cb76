package io.mintmark.system;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.ManagedChannel;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.HeavyLoad;
import io.mintmark.testkit.Programs;
import io.mintmark.testkit.SelfSigned;
import io.mintmark.v1.IdServiceGrpc;
import io.mintmark.v1.NextIdRequest;
import io.mintmark.v1.NextIdsRequest;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Crowds against a box with the launcher's heap. Its lease is short, and each renewal needs a file descriptor. */
@ExtendWith(HeavyLoad.class)
class AbuseIT {
    @TempDir
    Path folder;

    private FullBox box;
    private SelfSigned tls;

    @AfterEach
    void theBoxHasLivedThroughIt() {
        try (FullBox ending = box) {
            assertThat(ending.http().process().output()).doesNotContain("ERROR", "OutOfMemory");
            assertServed();
            assertThat(sum("mintmark_alarms_total") + sum("mintmark_refusals_total\\{reason=\"no_lease"))
                    .isZero();
            Await.until("all memory is given back", () -> sum("mintmark_connections_memory_bytes") < 1 << 20);
        }
    }

    @ParameterizedTest
    @CsvSource({"HALF_SENT_HEADERS, 1200", "HALF_SENT_HEADERS_AFTER_A_REQUEST, 4000", "WATCHES, 2500"})
    void strangersCannotFillTheHeap(Abuse abuse, int count) throws IOException {
        start(false);
        try (Crowd crowd = new Crowd(box, null).add(abuse, count, 1)) {
            Await.until("the box evicts some", () -> {
                assertServed();
                return crowd.hasArrived() && sum("mintmark_rejections_total\\{cause=\"too_much_memory") > 0;
            });
        }
        assertThat(box.http().process().output()).contains("WARN connections hold more than");
    }

    @Test
    void onlyThoseWhoLeaveStreamsUnreadSuffer() throws IOException {
        start(false);
        var batches = FullBox.stub(box.channel(), "Bearer " + Abuse.TOKEN);
        try (Wire idle = new Wire(box.respPort());
                Crowd crowd = new Crowd(box, null).add(Abuse.UNREAD_STREAMS, 100, 1)) {
            idle.send("AUTH " + Abuse.TOKEN + "\r\n").until("\n");
            Await.until("the box evicts many", () -> {
                assertThat(batches.nextIds(NextIdsRequest.newBuilder()
                                        .setCount(10_000)
                                        .build())
                                .getIdsCount())
                        .isEqualTo(10_000);
                return crowd.hasArrived() && sum("mintmark_rejections_total") > 50;
            });

            assertThat(idle.send("PING\r\n").until("\n")).isEqualTo("+PONG\r\n");
            assertThat(sum("mintmark_rejections_total\\{cause=\"too_many_waiting_ids"))
                    .isZero();
        }
    }

    @Test
    void aCrowdCannotUseUpTheFileDescriptors() throws IOException {
        start(false);
        Child.run(
                folder,
                Programs.find("prlimit", "apt-get install util-linux"),
                "--pid=" + box.http().process().handle().pid(),
                "--nofile=600:600");
        try (Crowd crowd = new Crowd(box, null).add(Abuse.IDLE, 2000, 1)) {
            Await.until("it has arrived", crowd::hasArrived);
            for (int second = 0; second < 7; second++) {
                assertServed();
                Await.sleep(Duration.ofSeconds(1));
            }
        }
        assertThat(sum("mintmark_rejections_total\\{cause=\"too_many_connections"))
                .isGreaterThan(1000);
    }

    /** For the long run, see docs/testing.md. */
    @ParameterizedTest
    @CsvSource({"1, false", "10, true"})
    @Timeout(value = 60, unit = MINUTES)
    void probesAndRenewalsGoOnUnderEveryAbuseAtOnce(int scale, boolean secure) throws IOException {
        start(Boolean.parseBoolean(System.getProperty("abuse.tls", "" + secure)));
        assertServed();
        int connections = Integer.getInteger("abuse.connections", 2000) * (scale == 1 ? 1 : 2);
        long endNanos = System.nanoTime() + SECONDS.toNanos(Long.getLong("abuse.seconds", 8));
        SslContext trusting = tls == null
                ? null
                : SslContextBuilder.forClient()
                        .trustManager(tls.cert().toFile())
                        .build();
        LongSummaryStatistics probeMillis = new LongSummaryStatistics();
        long directBytes = 0;
        int sent;
        try (Crowd crowd = new Crowd(box, trusting)) {
            for (Abuse abuse : Abuse.values()) {
                crowd.add(abuse, connections / Abuse.values().length, scale);
            }
            while (System.nanoTime() - endNanos < 0) {
                long sinceNanos = System.nanoTime();
                assertThat(curl("/readyz")).isEqualTo("ready\n");
                probeMillis.accept(NANOSECONDS.toMillis(System.nanoTime() - sinceNanos));
                directBytes = Math.max(directBytes, sum("jvm_buffer_memory_used_bytes\\{id=\"direct"));
                Await.sleep(Duration.ofMillis(500));
            }
            sent = crowd.sent.get();
        }
        long sinceNanos = System.nanoTime();
        assertServed();
        long recoveryMillis = NANOSECONDS.toMillis(System.nanoTime() - sinceNanos);

        String status = Files.readString(
                Path.of("/proc", "" + box.http().process().handle().pid(), "status"));
        System.out.printf(
                "scale %d, TLS %s, %d connections at once, %d in all, %d rejected; %d probes took %.0f ms on average and"
                        + " %d ms at most; all protocols served %d ms after the end; peak MB: %d resident, %d direct,"
                        + " %d of heap after a full collection%n",
                scale,
                tls != null,
                connections,
                sent,
                sum("mintmark_rejections_total"),
                probeMillis.getCount(),
                probeMillis.getAverage(),
                probeMillis.getMax(),
                recoveryMillis,
                numbers("VmHWM:\\s+(\\d+)", status).sum() >> 10,
                directBytes >> 20,
                numbers("Pause Full.*->(\\d+)M", Files.readString(folder.resolve("gc.log")))
                        .max()
                        .orElse(0));
        assertThat(sum("mintmark_rejections_total")).isPositive();
    }

    private void start(boolean secure) throws IOException {
        Files.writeString(folder.resolve("token"), Abuse.TOKEN);
        List<String> options = new ArrayList<>(List.of("--token-file", "token", "--lease", "6s"));
        if (secure) {
            tls = SelfSigned.make(folder, "box");
            options.addAll(List.of("--tls-cert", "box.crt", "--tls-key", "box.key"));
        }
        box = FullBox.start(
                folder,
                Map.of("_JAVA_OPTIONS", "-Xmx256m -XX:TieredStopAtLevel=4 -Xlog:gc:gc.log"),
                options.toArray(String[]::new));
    }

    /** On a new connection to each protocol. */
    private void assertServed() {
        assertThat(Tools.idsIn(curl("/v1/id"))).hasSize(1);
        List<String> redis = new ArrayList<>(List.of(Tools.redisCli(), "-p", "" + box.respPort(), "-a", Abuse.TOKEN));
        redis.addAll(tls == null ? List.of("NEXTID") : List.of("--tls", "--cacert", "box.crt", "NEXTID"));
        assertThat(Tools.idsIn(Child.run(folder, redis.toArray(String[]::new)))).hasSize(1);
        ManagedChannel channel = tls == null ? box.channel() : box.channel(tls.cert());
        IdServiceGrpc.IdServiceBlockingStub stub = FullBox.stub(channel, "Bearer " + Abuse.TOKEN);
        assertThat(stub.nextId(NextIdRequest.getDefaultInstance()).getId()).isPositive();
        channel.shutdownNow();
    }

    private long sum(String metric) {
        long[] values =
                numbers("(?m)^" + metric + "\\S* (\\S+)$", curl("/metrics")).toArray();
        assertThat(values).as(metric).isNotEmpty();
        return LongStream.of(values).sum();
    }

    private String curl(String path) {
        String url = tls == null ? box.http().url() : box.http().url().replace("http:", "https:");
        return Child.run(
                folder, Tools.curl(), "-sSf", "-m", "60", "--cacert", "box.crt", "-u", ":" + Abuse.TOKEN, url + path);
    }

    private static LongStream numbers(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().mapToLong(found ->
                (long) Double.parseDouble(found.group(1)));
    }
}
