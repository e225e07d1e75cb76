package io.mintmark.system;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.lettuce.core.RedisClient;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.ValueOutput;
import io.lettuce.core.protocol.ProtocolKeyword;
import io.mintmark.Layout;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.Http;
import io.mintmark.testkit.Project;
import io.mintmark.testkit.Together;
import io.mintmark.v1.IdServiceGrpc;
import io.mintmark.v1.NextIdRequest;
import io.mintmark.v1.NextIdsRequest;
import io.mintmark.v1.NextIdsResponse;
import io.mintmark.v1.StreamIdsRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** Stock clients, with their default settings, against one box. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ProtocolsIT {
    private static final NextIdRequest ONE = NextIdRequest.getDefaultInstance();
    private static final ProtocolKeyword NEXTID = () -> "NEXTID".getBytes(US_ASCII);

    private final Set<Long> seen = new HashSet<>();
    private Path folder;

    @AutoClose
    private FullBox box;

    @BeforeAll
    void serve(@TempDir Path temporary) {
        folder = temporary;
        box = FullBox.start(folder, Map.of());
    }

    @Test
    void redisCli() {
        assertNew(
                Tools.idsIn(Child.run(folder, Tools.redisCli(), "-p", "" + box.respPort(), "-r", "100", "nextid")),
                100);
        assertNew(
                Tools.idsIn(Child.run(folder, Tools.redisCli(), "-3", "-p", "" + box.respPort(), "NextIds", "100")),
                100);
    }

    @Test
    void jedis() {
        try (Jedis plain = new Jedis("127.0.0.1", box.respPort());
                redis.clients.jedis.RedisClient pooled =
                        redis.clients.jedis.RedisClient.create("127.0.0.1", box.respPort())) {
            assertNew(
                    repeat(
                            100,
                            () -> Long.parseLong(new String((byte[]) plain.sendCommand(NEXTID::getBytes), US_ASCII))),
                    100);
            assertNew(
                    repeat(
                            100,
                            () -> Long.parseLong(new String(
                                    (byte[]) pooled.executeCommand(
                                            new redis.clients.jedis.CommandArguments(NEXTID::getBytes)),
                                    US_ASCII))),
                    100);
        }
    }

    @Test
    void lettuce() {
        try (RedisClient client = RedisClient.create("redis://127.0.0.1:" + box.respPort())) {
            var commands = client.connect().sync();
            assertNew(
                    repeat(100, () -> Long.parseLong(commands.dispatch(NEXTID, new ValueOutput<>(StringCodec.UTF8)))),
                    100);
        }
    }

    @Test
    void ioredis() {
        String output = Child.run(folder, Tools.nodeWithClients(folder), "-e", """
                const box = new (require("ioredis"))(%d, "127.0.0.1");
                Promise.all(Array.from({length: 100}, () => box.call("NEXTID")))
                    .then((ids) => { console.log(JSON.stringify(ids)); return box.quit(); });
                """.formatted(box.respPort()));
        assertThat(output).matches("\\[(\"\\d{19}\",?){100}]\n");
        assertNew(Tools.idsIn(output), 100);
    }

    @Test
    void valkeyGlide() {
        assertNew(
                Tools.idsIn(Child.run(folder, Tools.nodeWithClients(folder), "-e", """
                require("@valkey/valkey-glide").GlideClient.createClient({addresses: [{host: "127.0.0.1", port: %d}]})
                    .then(async (box) => { console.log(await box.customCommand(["NEXTIDS", "100"])); box.close(); });
                """.formatted(box.respPort()))),
                100);
    }

    @Test
    void theOlderReflectionIsServedToo() {
        assertThat(Child.run(
                        folder,
                        Tools.grpcurl(),
                        "-plaintext",
                        "-d",
                        "{\"list_services\":\"\"}",
                        "127.0.0.1:" + box.grpcPort(),
                        "grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"))
                .contains("mintmark.v1.IdService");
    }

    @Test
    void pythonRedis() {
        assertNew(
                Tools.idsIn(Child.run(folder, Tools.pythonWithRedis(folder), "-c", """
                import redis
                pipeline = redis.Redis("127.0.0.1", %d).pipeline(transaction=False)
                for _ in range(100): pipeline.execute_command("NEXTID")
                print([int(id) for id in pipeline.execute()])
                """.formatted(box.respPort()))),
                100);
    }

    @Test
    void grpcurl() {
        String address = "127.0.0.1:" + box.grpcPort();
        assertThat(Child.run(folder, Tools.grpcurl(), "-plaintext", address, "list"))
                .contains("mintmark.v1.IdService", "grpc.health.v1.Health");
        assertNew(
                Tools.idsIn(Child.run(
                        folder,
                        Tools.grpcurl(),
                        "-plaintext",
                        "-d",
                        "{\"count\":100}",
                        address,
                        "mintmark.v1.IdService/NextIds")),
                100);
    }

    @Test
    void grpcJava() {
        var stub = IdServiceGrpc.newBlockingStub(box.channel());
        assertNew(repeat(100, () -> stub.nextId(ONE).getId()), 100);
        List<Long> streamed = new ArrayList<>();
        stub.streamIds(StreamIdsRequest.newBuilder().setCount(100_001).build())
                .forEachRemaining(batch -> streamed.addAll(batch.getIdsList()));
        assertNew(streamed, 100_001);
        for (Runnable mistake : List.<Runnable>of(
                () -> stub.nextIds(NextIdsRequest.getDefaultInstance()),
                () -> stub.nextIds(NextIdsRequest.newBuilder().setCount(10_001).build()),
                () -> stub.streamIds(StreamIdsRequest.getDefaultInstance()).next())) {
            assertThatThrownBy(mistake::run).hasMessageContainingAll(Status.Code.INVALID_ARGUMENT.name(), "count");
        }
    }

    @Test
    void allThreeProtocolsAtOnceShareNoIdAndEachConnectionsIdsRise() throws Exception {
        List<List<Long>> connections = Together.run(6, index -> {
            List<Long> ids = new ArrayList<>();
            var stub = IdServiceGrpc.newBlockingStub(box.channel());
            try (Wire http = new Wire(box.http().port());
                    Wire resp = new Wire(box.respPort())) {
                for (int round = 0; round < 100; round++) {
                    int count = round % 2 == 0 ? 1 : 999;
                    ids.addAll(
                            switch (index % 3) {
                                case 0 ->
                                    stub.nextIds(NextIdsRequest.newBuilder()
                                                    .setCount(count)
                                                    .build())
                                            .getIdsList();
                                case 1 ->
                                    Tools.idsIn(http.send("GET /v1/ids?count=" + count + " HTTP/1.1\r\n\r\n")
                                            .until("]}\n"));
                                default ->
                                    Tools.idsIn(resp.send("NEXTIDS " + count + "\r\nPING\r\n")
                                            .until("PONG\r\n"));
                            });
                }
            }
            return ids;
        });
        connections.forEach(ids -> assertNew(ids, 50_000));
    }

    @Test
    void pipelinedCommandsKeepTheirOrderWhileTheMintWaits() throws IOException {
        String replies = box.resp(
                "NEXTIDS 10000\r\n*2\r\n$4\r\necho\r\n$0\r\n\r\n\r\nNEXTID\r\n".repeat(10) + "QUIT\r\nNEXTID\r\n");
        assertNew(Tools.idsIn(replies), 100_010);
        assertThat(replies.replaceAll("\\$19\r\n\\d{19}\r\n", "."))
                .isEqualTo(("*10000\r\n" + ".".repeat(10_000) + "$0\r\n\r\n.").repeat(10) + "+OK\r\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            NEXTIDS 0         | -ERR count must be
            NEXTIDS 10001     | -ERR count must be
            NEXTIDS           | -ERR wrong number of arguments
            NEXTID 5          | -ERR wrong number of arguments
            GET key           | -ERR unknown command
            HELLO 4           | -NOPROTO
            HELLO 3 AUTH a    | -ERR syntax error
            hello 3 setname a | %7
            HELLO             | *14
            """)
    void aWrongCommandGetsAnErrorAndTheConnectionGoesOn(String command, String reply) throws IOException {
        assertThat(box.resp(command + "\r\nPING\r\n")).startsWith(reply).endsWith("+PONG\r\n");
    }

    @Test
    void aStreamDoesNotMintAheadOfASlowReader() {
        double before = box.metric("mintmark_ids_total");
        ManagedChannel channel = box.channel();
        Iterator<NextIdsResponse> stream = IdServiceGrpc.newBlockingStub(channel)
                .streamIds(
                        StreamIdsRequest.newBuilder().setCount(Long.MAX_VALUE).build());
        stream.next();
        Await.until("minting stops", () -> {
            double minted = box.metric("mintmark_ids_total");
            Await.sleep(Duration.ofMillis(300));
            return box.metric("mintmark_ids_total") == minted;
        });
        double held = box.metric("mintmark_ids_total");
        assertThat(held - before).as("what fits in the reader's window").isLessThan(1_000_000);
        IntStream.range(0, 300).forEach(i -> stream.next());
        assertThat(box.metric("mintmark_ids_total")).isGreaterThan(held);
        channel.shutdownNow();
    }

    @Test
    void theOpenApiDescriptionMatchesTheRoutes() {
        JsonObject api = box.http().get("/openapi.json").json();
        JsonObject paths = api.getAsJsonObject("paths");
        assertThat(box.http()
                        .get("/nowhere")
                        .text("detail")
                        .replaceFirst(".*there are ", "")
                        .split(", "))
                .containsExactlyInAnyOrderElementsOf(paths.keySet());
        for (String path : paths.keySet()) {
            for (String method : List.of("GET", "POST", "PUT", "DELETE")) {
                JsonObject operation = paths.getAsJsonObject(path).getAsJsonObject(method.toLowerCase(Locale.ROOT));
                Http answer = Http.send(
                        method,
                        box.http().url() + path.replace("{id}", "2138787284382666759")
                                + "?count=2&from=2027-01-01&to=2027-01-02",
                        "");
                assertThat(answer.status()).as(method + " " + path).isEqualTo(operation == null ? 405 : 200);
                String described = operation == null
                        ? "#/components/schemas/Problem"
                        : operation.getAsJsonObject("responses").get("200").toString();
                Matcher schema = Pattern.compile("#/components/schemas/(\\w+)").matcher(described);
                if (schema.find()) {
                    JsonArray required = api.getAsJsonObject("components")
                            .getAsJsonObject("schemas")
                            .getAsJsonObject(schema.group(1))
                            .getAsJsonArray("required");
                    assertThat(required)
                            .extracting(JsonElement::getAsString)
                            .containsExactlyInAnyOrderElementsOf(answer.json().keySet());
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sh", "js", "python", "java"})
    void theDocumentedExamplesWork(String language) throws IOException {
        for (String example : Manual.page("clients").blocks(language)) {
            Files.copy(
                    Project.file("proto/mintmark/v1/id_service.proto"),
                    folder.resolve("id_service.proto"),
                    StandardCopyOption.REPLACE_EXISTING);
            Map<String, Integer> ports =
                    Map.of("7410", box.http().port(), "7411", box.grpcPort(), "7412", box.respPort());
            String source = Pattern.compile("\\b741[012]\\b")
                    .matcher(example)
                    .replaceAll(port -> ports.get(port.group()).toString());
            String file = Files.writeString(folder.resolve("Example." + language), source)
                    .toString();
            List<Long> printed = Tools.idsIn(
                    switch (language) {
                        case "sh" -> Child.run(folder, Tools.shellWithClients(), "-e", file);
                        case "js" -> Child.run(folder, Tools.nodeWithClients(folder), file);
                        case "python" -> Child.run(folder, Tools.pythonWithRedis(folder), file);
                        default ->
                            Child.run(
                                    folder,
                                    System.getProperty("java.home") + "/bin/java",
                                    "-cp",
                                    System.getProperty("java.class.path"),
                                    file);
                    });
            if (example.contains("Number(")) {
                assertThat(printed).containsExactly(Tools.idsIn(example).get(1));
            } else {
                assertThat(printed.size()).as(example).isGreaterThanOrEqualTo(language.equals("sh") ? 4 : 1);
                assertNew(printed, printed.size());
            }
        }
    }

    private void assertNew(List<Long> ids, int count) {
        assertThat(ids.size()).isEqualTo(count);
        assertThat(ids)
                .isSorted()
                .allMatch(id -> seen.add(id) && Layout.DEFAULT.decode(id).node() == 17, "new, and of this box");
    }

    private static List<Long> repeat(int count, LongSupplier id) {
        return LongStream.generate(id).limit(count).boxed().toList();
    }
}
