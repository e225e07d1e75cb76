package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.Layout;
import io.mintmark.Mintmark;
import io.mintmark.Registry;
import io.mintmark.client.MintmarkClient;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.Postgres;
import io.mintmark.testkit.Programs;
import io.mintmark.testkit.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A second registry is hard to create, and {@code doctor}, the alert and the client all see one. */
@Execution(ExecutionMode.CONCURRENT)
class SecondRegistryIT {
    @TempDir
    Path folder;

    @AutoClose
    private Postgres database;

    private final List<BoxProcess> boxes = new ArrayList<>();

    @BeforeEach
    void startDatabase() throws IOException {
        database = new Postgres(folder);
        init(database.jdbcUrl());
    }

    @AfterEach
    void killTheBoxes() {
        boxes.forEach(BoxProcess::close);
    }

    @Test
    void aMistypedUrlCreatesNothingAndTheBoxWaitsForInit() {
        BoxProcess box = start(database.url("mintmrak"));
        box.process().awaitOutput("there is no registry here");
        assertThat(box.get("/livez").status()).isEqualTo(200);
        assertThat(box.get("/readyz").text("detail")).contains("mintmark init --datacenter 0");
        assertThat(doctor(1, "--registry", database.url("mintmrak"))).contains("FAIL  registry", "mintmark init");
        assertThat(database.sql("SELECT to_regclass('mintmrak')")).containsOnlyNulls();

        init(database.url("mintmrak"));
        box.ready();
        assertThat(box.process().output())
                .contains(
                        "Mintmark " + box.get("/v1/status").text("version"),
                        "table=mintmrak",
                        "ends at 2080-07-10",
                        "using registry " + box.get("/v1/status").text("registryId"));
        assertThat(box.get("/v1/status").text("registry")).isEqualTo(database.url("mintmrak"));
        assertThat(box.get("/v1/status").text("layoutEnd")).isEqualTo("2080-07-10T17:30:30.208Z");
    }

    @Test
    void boxesOnSeparateStoresAreSeen() throws IOException {
        init(database.url("second"));
        BoxProcess one = start(database.jdbcUrl()).ready();
        BoxProcess other = start(database.url("second")).ready();

        assertThat(doctor(1, "--server", one.url(), "--server", other.url()))
                .contains("FAIL  data centre 0", "mintmark move");
        assertThat(doctor(1, "--server", other.url(), "--registry", database.jdbcUrl(), "--json"))
                .contains("{\"check\":\"data centre 0\",\"ok\":false");
        assertThatTheAlertFires(1);
        assertThatThrownBy(client()::build).hasMessageContaining("could mint the same IDs");
    }

    @Test
    void aLiveCopyIsSeen() throws IOException {
        BoxProcess original = start(database.jdbcUrl()).ready();
        try (Postgres copy = database.standby(database.port())) {
            copy.sql("SELECT pg_promote()");
            int port = Ports.free();
            try (MintmarkClient running =
                    client().servers("http://127.0.0.1:" + port).build()) {
                BoxProcess copied = start(copy.jdbcUrl(), port).ready();
                assertThat(copied.get("/v1/status").text("registryId"))
                        .isEqualTo(original.get("/v1/status").text("registryId"));
                Await.sleep(Duration.ofSeconds(1));
                assertThat(nodeIdsOf(running)).containsExactly(nodeIdOf(original));

                assertThat(doctor(1, "--server", original.url(), "--server", copied.url()))
                        .contains(copied.url() + " uses a live copy");
                assertThatTheAlertFires(1);
                assertThatThrownBy(client()::build).hasMessageContaining("live copy");
                assertThat(nodeIdsOf(running)).containsExactly(nodeIdOf(original));
            }
        }
    }

    @Test
    void aFailoverIsNoSplit() throws IOException {
        try (Postgres standby = database.standby(database.port())) {
            String url = database.urlWith(standby);
            BoxProcess one = start(url).ready();
            BoxProcess other = start(url).ready();
            String era = eraOf(one);
            try (MintmarkClient running = client().build()) {
                database.kill();
                standby.sql("SELECT pg_promote()");
                Await.until(
                        "a box has fenced the registry",
                        () -> !nodeIdsOf(running).isEmpty() && !eraOf(one).equals(era));

                assertThat(doctor(0, "--server", one.url(), "--server", other.url(), "--registry", url))
                        .contains("is settling");
                assertThatTheAlertFires(0);
                client().build().close();
                Await.until("the client uses both", () -> nodeIdsOf(running).size() == 2);
            }
        }
    }

    @Test
    void doctorNamesTheRemedyForASettingAStoreOrABoxThatIsDown() {
        database.sql("ALTER SYSTEM SET fsync = off", "SELECT pg_reload_conf()");
        assertThat(doctor(1, "--registry", database.jdbcUrl(), "--server", "http://127.0.0.1:" + Ports.free()))
                .contains(
                        "FAIL  durability",
                        "fsync=on",
                        "ok    rights",
                        "ok    era",
                        "512 of 512 free",
                        "check the URL and the token");
        database.kill();
        assertThat(doctor(1, "--registry", database.jdbcUrl()))
                .startsWith("FAIL  reachable")
                .hasLineCount(1);
    }

    /** Gives Prometheus's own rule tester the boxes' real series, unchanged for five minutes. */
    private void assertThatTheAlertFires(int times) throws IOException {
        String series = boxes.stream()
                .map(box -> box.get("/metrics")
                        .body()
                        .lines()
                        .filter(line -> line.startsWith("mintmark_info{"))
                        .map(line -> line.replace("} 1.0", ",instance=\"" + box.port() + "\"}"))
                        .collect(Collectors.joining("", "{series: '", "', values: 1x5}")))
                .collect(Collectors.joining(", "));
        Files.writeString(
                folder.resolve("test.yml"), """
                rule_files: [%s]
                tests:
                  - interval: 1m
                    input_series: [%s]
                    promql_expr_test:
                      - eval_time: 5m
                        expr: count(ALERTS{alertstate="firing",alertname="MintmarkRegistrySplit"}) or vector(0)
                        exp_samples: [{value: %d}]
                """.formatted(Project.file("deploy/monitoring/alerts.yml"), series, times));
        assertThat(Child.run(
                        folder, Programs.find("promtool", "apt-get install prometheus"), "test", "rules", "test.yml"))
                .contains("SUCCESS");
    }

    private String doctor(int status, String... options) {
        try (Child doctor = BoxProcess.mintmark(
                folder,
                Map.of(),
                Stream.concat(Stream.of("doctor"), Stream.of(options)).toList())) {
            assertThat(doctor.exitStatus()).as(doctor::output).isEqualTo(status);
            return doctor.output();
        }
    }

    private MintmarkClient.Builder client() {
        return MintmarkClient.builder()
                .servers(boxes.stream().map(BoxProcess::url).toArray(String[]::new));
    }

    private BoxProcess start(String url) {
        return start(url, Ports.free());
    }

    private BoxProcess start(String url, int port) {
        boxes.add(BoxProcess.start(folder, port, Map.of(), List.of("--registry", url, "--datacenter", "0")));
        return boxes.get(boxes.size() - 1);
    }

    private static void init(String url) {
        try (Registry registry =
                Mintmark.builder().registry(url).datacenter(0).assumeNew(true).openRegistry()) {
            registry.init();
        }
    }

    private static Set<Integer> nodeIdsOf(MintmarkClient client) {
        return Stream.generate(() -> Layout.DEFAULT.decode(client.nextId()).node())
                .limit(20)
                .collect(Collectors.toSet());
    }

    private static int nodeIdOf(BoxProcess box) {
        return Layout.DEFAULT.decode(box.id()).node();
    }

    private static String eraOf(BoxProcess box) {
        return box.get("/v1/status").json().getAsJsonObject("era").get("name").getAsString();
    }
}
