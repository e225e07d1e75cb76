package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.TlsChannelCredentials;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.SelfSigned;
import io.mintmark.testkit.SteppedClock;
import io.mintmark.v1.IdServiceGrpc;
import io.mintmark.v1.NextIdRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tokens and certificates that change under a running box, and callers with certificates. */
class RotationIT {
    private static final NextIdRequest ONE = NextIdRequest.getDefaultInstance();

    @TempDir
    Path folder;

    @Test
    void everyTokenOfTheFileIsAdmittedUntilItIsRemoved() throws IOException {
        Path file = Files.writeString(folder.resolve("token"), "old");
        try (FullBox box = FullBox.start(folder, Map.of(), "--token-file", "token");
                Wire redis = new Wire(box.respPort())) {
            redis.send("AUTH old\r\n").until("\n");

            Files.writeString(file, "\uFEFF# since January\r\nnew\r\n\r\n old \r\n");
            Await.until("the new one is admitted", () -> status(box, "new") == 200);
            assertThat(List.of(status(box, "old"), status(box, "# since January")))
                    .containsExactly(200, 401);
            assertThat(redis.send("PING\r\n").until("\n")).isEqualTo("+PONG\r\n");

            Files.writeString(file, "new\n");
            Await.until("the old one is refused", () -> status(box, "old") == 401);
            assertThat(redis.send("NEXTID\r\n").untilClosed()).startsWith("-NOAUTH this connection's token");
            assertThatThrownBy(() -> FullBox.stub(box.channel(), "Bearer old").nextId(ONE))
                    .hasMessageStartingWith("UNAUTHENTICATED");
        }
    }

    @Test
    void aBrokenTokenFileChangesNothingAndIsReported() throws IOException {
        Path file = Files.writeString(folder.resolve("token"), "old");
        try (FullBox box = FullBox.start(folder, Map.of(), "--token-file", "token")) {
            Files.writeString(file, "");
            box.http().process().awaitOutput("ERROR cannot reload the tokens");
            assertThat(List.of(status(box, "old"), status(box, ""))).containsExactly(200, 401);
            assertThat(box.http().get("/metrics", "Authorization", "Bearer old").body())
                    .contains("\nmintmark_reload_failing 1");

            Files.writeString(file, "new");
            box.http().process().awaitOutput("reloaded the tokens");
            assertThat(box.http().get("/metrics", "Authorization", "Bearer new").body())
                    .contains("\nmintmark_reload_failing 0");
        }
    }

    @Test
    void sighupReloadsAFileThatLooksUnchanged() throws IOException {
        Path file = Files.writeString(folder.resolve("token"), "old");
        var time = Files.getLastModifiedTime(file);
        try (FullBox box = FullBox.start(folder, Map.of(), "--token-file", "token")) {
            Child process = box.http().process();
            process.freeze();
            Files.setLastModifiedTime(Files.writeString(file, "new"), time);
            process.thaw();
            Await.sleep(Duration.ofSeconds(1));
            assertThat(status(box, "new")).isEqualTo(401);

            process.signal("HUP");

            process.awaitOutput("reloaded the tokens");
            assertThat(status(box, "new")).isEqualTo(200);
        }
    }

    @Test
    void aRenewedCertificateReachesEveryListenerAlsoThroughSwappedLinks() throws IOException {
        SelfSigned first = SelfSigned.make(Files.createDirectory(folder.resolve("1")), "box");
        SelfSigned second = SelfSigned.make(Files.createDirectory(folder.resolve("2")), "box");
        // In the older forms: SEC1, and then PKCS #1.
        Shell.run(folder, """
                openssl ec -in 1/box.key -out 1/box.key
                openssl genrsa -traditional -out 2/box.key 2048
                openssl req -x509 -key 2/box.key -subj /O=two -addext subjectAltName=IP:127.0.0.1 -out 2/box.crt
                grep 'BEGIN EC' 1/box.key && grep 'BEGIN RSA' 2/box.key && ln -s 1 tls
                """, Map.of());
        try (FullBox box = FullBox.start(folder, Map.of(), "--tls-cert", "tls/box.crt", "--tls-key", "tls/box.key")) {
            var before = IdServiceGrpc.newBlockingStub(box.channel(first.cert()));
            long id = before.nextId(ONE).getId();
            String end = certificateEnd(box, "1/box.crt");

            Shell.run(folder, "ln -s 2 next && mv -T next tls", Map.of());

            box.http().process().awaitOutput("reloaded the TLS files");
            assertThat(before.nextId(ONE).getId()).isGreaterThan(id);
            assertThat(IdServiceGrpc.newBlockingStub(box.channel(second.cert()))
                            .nextId(ONE)
                            .getId())
                    .isGreaterThan(id);
            assertThat(Tools.idsIn(redis(box, "--cacert 2/box.crt"))).hasSize(1);
            assertThat(certificateEnd(box, "2/box.crt")).isNotEqualTo(end);

            Files.write(second.key(), Files.readAllBytes(first.key()));
            box.http().process().awaitOutput("the key of another certificate");
            assertThat(curl(box, "/metrics", "--cacert 2/box.crt")).contains("\nmintmark_reload_failing 1");
        }
    }

    @Test
    void anExpiredCertificateIsLoggedAndStopsTheNextStart() {
        SelfSigned.make(folder, "box");
        SteppedClock clock = new SteppedClock(folder);
        List<String> options = List.of("--registry", "file:registry", "--tls-cert", "box.crt", "--tls-key", "box.key");
        try (BoxProcess box = BoxProcess.start(folder, Ports.free(), clock.environment(), options)
                .ready()) {
            clock.set(Duration.ofDays(3));
            box.process().awaitOutput("ERROR --tls-cert expired at");
        }
        try (BoxProcess box = BoxProcess.start(folder, Ports.free(), clock.environment(), options)) {
            assertThat(box.process().exitStatus()).isEqualTo(2);
            assertThat(box.process().output()).contains("--tls-cert box.crt expired at");
        }
    }

    @Test
    void withAClientAuthorityOnlyItsCertificatesGetIdsAndProbesNeedNone() throws IOException {
        SelfSigned own = SelfSigned.make(folder, "box");
        SelfSigned friend = SelfSigned.make(folder, "friend");
        SelfSigned stranger = SelfSigned.make(folder, "stranger");
        Path authorities = Files.copy(friend.cert(), folder.resolve("callers.crt"));
        String anonymous = "--cacert box.crt";
        String asFriend = anonymous + " --cert friend.crt --key friend.key";
        String asStranger = anonymous + " --cert stranger.crt --key stranger.key";
        try (FullBox box = FullBox.start(
                folder, Map.of(), "--tls-cert", "box.crt", "--tls-key", "box.key", "--tls-client-ca", "callers.crt")) {
            assertThat(Tools.idsIn(curl(box, "/v1/id", asFriend) + redis(box, asFriend)))
                    .hasSize(2);
            assertThat(IdServiceGrpc.newBlockingStub(box.channel(TlsChannelCredentials.newBuilder()
                                    .trustManager(own.cert().toFile())
                                    .keyManager(
                                            friend.cert().toFile(), friend.key().toFile())
                                    .build()))
                            .nextId(ONE)
                            .getId())
                    .isPositive();
            assertThat(Tools.idsIn(Shell.run(
                            folder,
                            "mintmark next --server https://127.0.0.1:"
                                    + box.http().port()
                                    + " --tls-ca box.crt --tls-client-cert friend.crt --tls-client-key friend.key",
                            Map.of())))
                    .hasSize(1);

            assertThat(curl(box, "/readyz", anonymous)).isEqualTo("ready\n");
            assertThat(Stream.of("/v1/id", "/v1/status", "/metrics", "/"))
                    .allSatisfy(path -> assertThat(curl(box, path, anonymous)).contains("401", "--tls-client-ca"));
            assertThat(Tools.idsIn(curl(box, "/v1/id", asStranger) + redis(box, asStranger) + redis(box, anonymous)))
                    .isEmpty();
            assertThatThrownBy(() -> IdServiceGrpc.newBlockingStub(box.channel(own.cert()))
                            .nextId(ONE))
                    .hasMessageStartingWith("UNAVAILABLE");

            Files.write(authorities, Files.readAllBytes(stranger.cert()));
            box.http().process().awaitOutput("reloaded the TLS files");
            assertThat(Tools.idsIn(curl(box, "/v1/id", asStranger))).hasSize(1);
            assertThat(Tools.idsIn(curl(box, "/v1/id", asFriend))).isEmpty();
        }
    }

    private static int status(FullBox box, String token) {
        return box.http().get("/v1/id", "Authorization", "Bearer " + token).status();
    }

    private String certificateEnd(FullBox box, String trusted) {
        return curl(box, "/metrics", "--cacert " + trusted)
                .lines()
                .filter(line -> line.startsWith("mintmark_certificate_end"))
                .findFirst()
                .orElseThrow();
    }

    private String curl(FullBox box, String path, String options) {
        return Shell.run(
                folder,
                Tools.curl() + " -sS " + options + " https://127.0.0.1:"
                        + box.http().port() + path + " || true",
                Map.of());
    }

    private String redis(FullBox box, String options) {
        return Shell.run(
                folder, Tools.redisCli() + " --tls " + options + " -p " + box.respPort() + " NEXTID || true", Map.of());
    }
}
