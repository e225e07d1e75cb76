package io.mintmark.system;

import static io.mintmark.system.FullBox.stub;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.ManagedChannel;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthGrpc;
import io.mintmark.client.MintmarkClient;
import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.Http;
import io.mintmark.testkit.SelfSigned;
import io.mintmark.v1.NextIdRequest;
import io.mintmark.v1.StreamIdsRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecurityIT {
    private static final String TOKEN = "s3cret-Token";
    private static final NextIdRequest ONE = NextIdRequest.getDefaultInstance();

    @TempDir
    Path folder;

    @BeforeEach
    void saveTheToken() throws IOException {
        Files.writeString(folder.resolve("token"), "\uFEFF" + TOKEN + "\r\n");
    }

    @Test
    void withoutTheRightTokenNoListenerGivesAnIdOrTheStatus() throws IOException {
        try (FullBox box = FullBox.start(folder, Map.of(), "--token-file", "token")) {
            ManagedChannel channel = box.channel();
            for (String header : List.of(
                    "",
                    "Bearer",
                    "Bearer " + TOKEN + "x",
                    "Bearer s3cret-token",
                    TOKEN,
                    "Basic !",
                    basic(TOKEN),
                    basic(TOKEN + ":"))) {
                for (String path : List.of(
                        "/v1/id",
                        "/v1/ids?count=1",
                        "/v1/status",
                        "/v1/nodes",
                        "/v1/range",
                        "/metrics",
                        "/v1/decode/1",
                        "/openapi.json",
                        "/livez/../v1/id",
                        "/")) {
                    Http answer = box.http().get(path, "Authorization", header);
                    assertThat(answer.status()).as(path + " with " + header).isEqualTo(401);
                    assertThat(answer.text("code")).isEqualTo("unauthorized");
                }
                assertThatThrownBy(() -> stub(channel, header).nextId(ONE)).hasMessageStartingWith("UNAUTHENTICATED");
                assertThatThrownBy(() -> stub(channel, header)
                                .streamIds(StreamIdsRequest.newBuilder()
                                        .setCount(1)
                                        .build())
                                .hasNext())
                        .hasMessageStartingWith("UNAUTHENTICATED");
            }
            assertThat(box.resp("NEXTID\r\nAUTH wrong\r\nNEXTIDS 2\r\nHELLO 3\r\nHELLO 3 AUTH a wrong\r\nAUTH " + TOKEN
                                    + " wrong\r\nINFO\r\n")
                            .lines()
                            .map(line -> line.split(" ", 2)[0]))
                    .containsExactly(
                            "-NOAUTH", "-WRONGPASS", "-NOAUTH", "-NOAUTH", "-WRONGPASS", "-WRONGPASS", "-NOAUTH");
            assertThatThrownBy(
                            MintmarkClient.builder().servers(box.http().url()).token("wrong")::build)
                    .hasMessageContaining("unauthorized");
            assertThat(box.http()
                            .get("/metrics", "Authorization", "Bearer " + TOKEN)
                            .body())
                    .contains("\nmintmark_ids_total 0");

            assertThat(box.http().get("/livez").status()).isEqualTo(200);
            assertThat(box.http().get("/readyz").status()).isEqualTo(200);
            assertThat(HealthGrpc.newBlockingStub(channel)
                            .check(HealthCheckRequest.getDefaultInstance())
                            .getStatus())
                    .isEqualTo(HealthCheckResponse.ServingStatus.SERVING);
        }
    }

    @Test
    void theTokenOpensEveryListenerAndShowsNowhere() throws IOException {
        try (FullBox box = FullBox.start(folder, Map.of(), "--token-file", "token")) {
            assertThat(box.http()
                            .get("/v1/id", "Authorization", "bearer " + TOKEN)
                            .status())
                    .isEqualTo(200);
            assertThat(box.http()
                            .get("/v1/id", "Authorization", basic("anyone:" + TOKEN))
                            .status())
                    .isEqualTo(200);
            assertThat(stub(box.channel(), "Bearer " + TOKEN).nextId(ONE).getId())
                    .isPositive();
            for (String login : List.of("AUTH ", "AUTH default ", "HELLO 3 AUTH default ")) {
                assertThat(Tools.idsIn(box.resp(login + TOKEN + "\r\nNEXTID\r\n")))
                        .hasSize(1);
            }
            // Clients that were pointed at the wrong port.
            for (int port : List.of(box.http().port(), box.grpcPort(), box.respPort())) {
                for (String request : List.of(
                        "AUTH " + TOKEN + "\r\n\r\n" + " ".repeat(30),
                        "GET /?" + TOKEN + " HTTP/1.1\r\nAuthorization Bearer " + TOKEN + "\r\n\r\n")) {
                    try (Wire wire = new Wire(port)) {
                        wire.send(request).finish();
                    }
                }
            }
            String shown = Stream.of("/metrics", "/v1/status")
                    .map(path -> box.http()
                            .get(path, "Authorization", "Bearer " + TOKEN)
                            .body())
                    .collect(Collectors.joining());
            assertThat(shown + box.http().process().output())
                    .contains("mintmark_ids_total")
                    .doesNotContain(TOKEN, HexFormat.of().formatHex(TOKEN.getBytes(UTF_8)), "\tat ");
        }
    }

    @Test
    void tlsCoversAllThreeListenersAndTheCommandLine() throws IOException {
        SelfSigned own = SelfSigned.make(folder, "own");
        String cert = own.cert().toString();
        try (FullBox box = FullBox.start(
                folder,
                Map.of(),
                "--token-file",
                "token",
                "--tls-cert",
                cert,
                "--tls-key",
                own.key().toString())) {
            String url = "https://127.0.0.1:" + box.http().port();
            Child next = BoxProcess.mintmark(
                    folder,
                    Map.of(),
                    List.of("next", "-n", "20000", "--server", url, "--token-file", "token", "--tls-ca", cert));
            assertThat(next.exitStatus()).isZero();
            assertThat(Tools.idsIn(next.output())).hasSize(20_000);
            assertThat(stub(box.channel(own.cert()), "Bearer " + TOKEN)
                            .nextId(ONE)
                            .getId())
                    .isPositive();
            assertThat(Tools.idsIn(Child.run(
                            folder,
                            Tools.redisCli(),
                            "--tls",
                            "--cacert",
                            cert,
                            "-p",
                            "" + box.respPort(),
                            "-a",
                            TOKEN,
                            "NEXTIDS",
                            "9000")))
                    .hasSize(9000);

            assertThat(box.http().get("/livez").status()).isZero();
            assertThat(box.resp("AUTH " + TOKEN + "\r\nNEXTID\r\n")).doesNotContain("OK");
            assertThatThrownBy(() -> stub(box.channel(), "Bearer " + TOKEN).nextId(ONE))
                    .hasMessageStartingWith("UNAVAILABLE");
            try (MintmarkClient wary = MintmarkClient.builder()
                    .servers(url)
                    .token(TOKEN)
                    .timeout(Duration.ofSeconds(3))
                    .build()) {
                assertThatThrownBy(wary::nextId).hasMessageContaining("certification path");
            }
            assertThat(box.http().process().output()).doesNotContain(TOKEN, "\tat ");
        }
    }

    @Test
    void aBoxWithNoTokenAnswersOnlyToLocalNames() throws IOException {
        try (FullBox box = FullBox.start(folder, Map.of());
                FullBox open = FullBox.start(folder, 18, Map.of(), "--allow-anonymous")) {
            for (String host : List.of("localhost:1", "LocalHost", "ids.localhost", "127.0.0.1:7410", "[::1]:7410")) {
                assertThat(get(box, "/v1/id", host)).startsWith("HTTP/1.1 200");
            }
            for (String host : List.of("example.com", "localhost.example.com:7410", "127.0.0.1.example.com")) {
                assertThat(get(box, "/v1/status", host))
                        .startsWith("HTTP/1.1 403")
                        .contains("--allow-anonymous");
                assertThat(get(box, "http://" + host + "/v1/id", "localhost")).startsWith("HTTP/1.1 403");
                assertThat(get(box, "/livez", host)).startsWith("HTTP/1.1 200");
                assertThat(get(open, "/v1/id", host)).startsWith("HTTP/1.1 200");
            }
            assertThat(Tools.idsIn(get(box, "HTTP://localhost:7410/v1/ids?count=3", "example.com")))
                    .hasSize(3);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --grpc-listen 0.0.0.0:0                | --grpc-listen 0.0.0.0:0 would serve anyone
            --resp-listen 0.0.0.0:0                | --resp-listen 0.0.0.0:0 would serve anyone
            --token-file s3cret-Token              | not the token
            --token-file own.crt                   | one line
            --token-file /dev/null                 | one line
            --tls-cert own.crt                     | go together
            --tls-cert own.crt --tls-key token     | no PEM private key
            --tls-cert own.crt --tls-key other.key | the key of another certificate
            --tls-client-ca own.crt                | --tls-client-ca needs them
            --drain 11m                            | 0s to 10m
            """)
    void anUnsafeOrBrokenSetUpDoesNotStart(String options, String cause) {
        Stream.of("own", "other").forEach(name -> SelfSigned.make(folder, name));
        try (BoxProcess box = BoxProcess.start(folder, ("--registry file:registry " + options).split(" "))) {
            assertThat(box.process().exitStatus()).isEqualTo(2);
            assertThat(box.process().output()).contains(cause).doesNotContain(TOKEN, "\tat ");
            assertThat(folder.resolve("registry")).doesNotExist();
        }
    }

    private static String get(FullBox box, String target, String host) throws IOException {
        try (Wire wire = new Wire(box.http().port())) {
            return wire.send("GET " + target + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n")
                    .finish();
        }
    }

    private static String basic(String pair) {
        return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
    }
}
