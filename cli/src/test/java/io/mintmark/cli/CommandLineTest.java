package io.mintmark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.Layout;
import io.mintmark.Mintmark;
import io.mintmark.testkit.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
    private static final String X = "2138787284382666759";

    @TempDir
    Path folder;

    @Test
    void nextPrintsAnyCountInEitherForm() {
        assertThat(Run.of("next", "--registry", "file:" + folder, "-n", "25001")
                        .out()
                        .lines()
                        .toList())
                .hasSize(25_001)
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(Run.of("next", "--registry", "file:" + folder, "--format", "Base32")
                        .out())
                .matches("[0-9A-Z]{13}\n");
    }

    @Test
    void optionsComeFromTheEnvironmentUnlessGiven() {
        Map<String, String> environment = Map.of(
                "MINTMARK_REGISTRY",
                "file:" + folder,
                "MINTMARK_NODE_ID",
                "9",
                "MINTMARK_COUNT",
                "2",
                "MINTMARK_ASSUME_NEW",
                "1",
                "MINTMARK_LEASE",
                "",
                "MINTMARK_VERSION",
                "1.2.3");
        assertThat(nodesOf(Run.with(environment, "", "next"))).containsExactly(9, 9);
        assertThat(nodesOf(Run.with(environment, "", "next", "--node-id", "4", "-n", "1")))
                .containsExactly(4);
        assertThat(Run.with(Map.of("MINTMARK_LANES", "many"), "", "next"))
                .extracting(Run::status)
                .isEqualTo(2);
    }

    @Test
    void aVariableThatIsNoOptionDrawsAWarningWithTheNearestOne() {
        Map<String, String> environment = Map.of(
                "MINTMARK_GRPC_LISTN", "127.0.0.1:1",
                "MINTMARK_TOKEN", "s3cret",
                "MINTMARK_LANES", "2",
                "MINTMARK_REGISTRY", "etcd://me@etcd?password-env=MINTMARK_PASSWORD",
                "MINTMARK_PASSWORD", "s3cret");
        Run run = Run.with(environment, "", "decode", X);
        assertThat(run.status()).isZero();
        assertThat(run.err().lines())
                .containsExactly(
                        "mintmark: warning: MINTMARK_GRPC_LISTN is no option, and is ignored; the nearest is MINTMARK_GRPC_LISTEN",
                        "mintmark: warning: MINTMARK_TOKEN is no option, and is ignored; the nearest is MINTMARK_TOKEN_FILE");
    }

    @Test
    void initSaysThatItAddsADataCentreAndHowToUndoThat() {
        String url = "file:" + folder;
        assertThat(Run.of("init", "--registry", url, "--datacenter", "1").err()).isEmpty();
        assertThat(Run.of("init", "--registry", url, "--datacenter", "0").err())
                .contains("of data centre 1 alone", "--undo");
        assertThat(Run.of("init", "--registry", url, "--datacenter", "0", "--undo")
                        .out())
                .contains("data centres   1\n");
    }

    @Test
    void aRangeIsReservedWholeOrNotAtAll() {
        String url = "file:" + folder;
        try (Mintmark box = Mintmark.builder().registry(url).nodeId(511).open()) {
            assertThat(Run.of("reserve", "--registry", url, "256-511").err())
                    .contains(box.status().holder());
            assertThat(Run.of("reserve", "--registry", url, "7", "9-8").err()).contains("swap its ends");
            assertThat(Run.of("nodes", "--registry", url).out()).contains("511 of 512 free");
        }
        assertThat(Run.of("reserve", "--registry", url, "7,256-511").out())
                .isEqualTo("node id 7 is reserved\nnode ids 256-511 are reserved\n");
        assertThat(Run.of("nodes", "--registry", url).out()).contains("255 of 512 free");
    }

    @Test
    void aCorruptRecordStopsNoCommandAndIsRepairedOnlyWithYes() throws IOException {
        String url = "file:" + folder;
        Run.of("init", "--registry", url);
        Run.of("init", "--registry", url, "--datacenter", "1");
        Path junk = Files.writeString(folder.resolve("node-900"), "junk");
        assertThat(Run.of("next", "--registry", url).status()).isZero();
        assertThat(Run.of("next", "--registry", url, "--datacenter", "1").status())
                .isZero();
        assertThat(Run.of("nodes", "--registry", url).out())
                .contains("node id 900 has a corrupt record", "1: 511 of 512 free");
        assertThat(Run.of("doctor", "--registry", url).status()).isEqualTo(1);

        assertThat(Run.of("repair", "--registry", url).out()).contains("node-900: it is corrupt. Risk:", "--yes");
        assertThat(junk).hasContent("junk");
        assertThat(Run.of("repair", "--registry", url, "--yes").out()).endsWith("1 fixed\n");
        assertThat(Run.of("doctor", "--registry", url).status()).isZero();
    }

    @Test
    void aMoveToAStoreThatDoesNotAnswerNamesThatStore() {
        Run.of("init", "--registry", "file:" + folder);
        String target = "etcd://127.0.0.1:" + Ports.free();
        assertThat(Run.of("move", "--registry", "file:" + folder, "--to", target)
                        .err())
                .startsWith("mintmark: " + target);
    }

    @Test
    void initAndNodesShowTheRegistry() {
        String url = "file:" + folder;
        assertThat(Run.of("nodes", "--registry", url).err()).contains("mintmark init");
        assertThat(Run.of("init", "--registry", url)).isEqualTo(Run.of("init", "--registry", url));
        assertThat(Run.of("init", "--registry", url, "--datacenter", "1").out()).contains("data centres   0, 1");
        try (Mintmark box =
                Mintmark.builder().registry(url).datacenter(1).nodeId(600).open()) {
            assertThat(Run.of("nodes", "--registry", url).out())
                    .contains(
                            "600 ",
                            box.status().holder(),
                            "data centre 0: 512 of 512 free",
                            "data centre 1: 511 of 512 free");
            assertThat(Run.of("nodes", "--registry", url, "--json").out()).contains("\"nodeId\":600", "\"free\":1023");
            assertThat(Run.of("nodes", "--registry", url, "--datacenter", "0").out())
                    .isEqualTo("data centre 0: 512 of 512 free\n");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "X\nX",
                "\uFEFFX\r\nX\r\n",
                "X\rX\r",
                "\n  X \n\n\tX\n\n",
                "\uFEFFid\r\nX\r\nX",
                "\"Order ID\"\n\"X\"\n\"X\",\n"
            })
    void aListDecodesHoweverItWasSaved(String list) throws IOException {
        Run clean = Run.of("decode", "--json", X, X);
        assertThat(clean.out())
                .contains("\"time\":\"2027-01-01T00:00:00.000Z\"")
                .hasLineCount(2);
        Path file = Files.writeString(folder.resolve("ids"), list.replace("X", X));
        assertThat(Run.of("decode", "--json", "--file", file.toString())).isEqualTo(clean);
        assertThat(Run.with(Map.of(), list.replace("X", X), "decode", "--json")).isEqualTo(clean);
    }

    @Test
    void aBadLineIsNamedAndTheOthersAreStillDecoded() {
        Run run = Run.with(Map.of(), X + "\r\n\r\n2.13879E+18\r\n" + X, "decode");
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).hasLineCount(2).contains("node 5  sequence 7");
        assertThat(run.err()).contains("line 3", "digits are lost");
        assertThat(Run.with(Map.of(), "hello\n", "decode").err()).contains("'hello' is not an ID");
        assertThat(Run.with(Map.of(), "1".repeat(5_000_000), "decode").err()).contains("is longer than");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            serve                                                 | --standalone if this machine
            serve --registry URL --node-id 700                    | pass --datacenter 1
            serve --registry URL --lease 30                       | like 5ms, 30s
            serve --registry URL --lease 2h                       | 6s to 1h
            serve --registry URL --listen 7410                    | HOST:PORT
            serve --registry URL --listen 0.0.0.0:0               | --allow-anonymous
            serve --registry URL --layout sonyflake               | only decodes
            serve --registry consul://me:secret@127.0.0.1         | kubernetes: or mongodb: or mongodb+srv: or redis: or rediss: or zookeeper:
            next --registry etcd://me:secret@127.0.0.1:1          | --datacenter 0 or 1
            next --regsitry=etcd://me:secret@127.0.0.1:1          | --registry
            next etcd://me:secret@127.0.0.1:1                     | Unmatched
            next --registry URL -n 0                              | 1 or more
            decode 9223372036854775808                            | the largest
            decode -1                                             | not an ID
            decode --file /no/such/file                           | No such file
            serv                                                  | mintmark serve
            """)
    void aMistakeNamesItsCauseAndChangesNothing(String command, String cause) {
        Run run = Run.of(command.replace("URL", "file:" + folder).split(" "));
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains(cause).doesNotContain("\tat ", "secret");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aPortInUseLeavesTheRegistryUntouched() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Run run = Run.of("serve", "--registry", "file:" + folder, "--listen", "127.0.0.1:" + taken.getLocalPort());
            assertThat(run.status()).isEqualTo(1);
            assertThat(run.err()).contains("in use", "--listen");
            assertThat(folder).isEmptyDirectory();
        }
    }

    @ParameterizedTest
    @CsvSource({"header,garbage,header is corrupt", "header,format=2 x,upgrade Mintmark"})
    void aDamagedHeaderStopsTheBox(String key, String text, String cause) throws IOException {
        Run.of("init", "--registry", "file:" + folder);
        Files.writeString(folder.resolve(key), text);
        Run run = Run.of("serve", "--registry", "file:" + folder, "--listen", "127.0.0.1:0");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains(cause).hasLineCount(1);
        assertThat(folder.resolve(key)).hasContent(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "serve", "next", "decode", "range", "audit", "init", "nodes", "reserve", "doctor", "repair", "move"
            })
    void everyCommandHasHelp(String command) {
        assertThat(Run.of("--help").out()).contains("\n  " + command + " ");
        assertThat(Run.of(command, "--help").out()).contains("Usage: mintmark " + command, "MINTMARK_");
    }

    private static List<Integer> nodesOf(Run run) {
        return run.out()
                .lines()
                .map(id -> Layout.DEFAULT.decode(Long.parseLong(id)).node())
                .toList();
    }
}
