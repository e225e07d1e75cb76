package io.mintmark.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.micrometer.core.instrument.MeterRegistry;
import io.mintmark.Alarm;
import io.mintmark.DecodedId;
import io.mintmark.Layout;
import io.mintmark.Status;
import io.mintmark.spring.shop.Shop;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.Http;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.Postgres;
import io.mintmark.testkit.Programs;
import io.mintmark.testkit.Together;
import jakarta.persistence.EntityManagerFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.stat.Statistics;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** A real application on a real PostgreSQL. Its registry is its own database. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ShopIT {
    private static final String X = "2138787284382666759";

    @AutoClose
    private Postgres database;

    private Path folder;
    private ConfigurableApplicationContext application;
    private String url;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        this.folder = folder;
        database = new Postgres(folder);
        database.sql(Shop.TABLES);
        int port = Ports.free();
        url = "http://127.0.0.1:" + port;
        application = SpringApplication.run(
                Shop.class,
                arguments(port, "--mintmark.lease=6s", "--spring.jpa.properties.hibernate.generate_statistics=true")
                        .toArray(String[]::new));
        // It started on a spare id, and some tests need it to keep its id.
        Await.until(
                "it has an ordinary node id", () -> status().nodeIds().stream().allMatch(nodeId -> nodeId < 448));
    }

    @AfterAll
    void stop() {
        if (application != null) {
            application.close();
        }
    }

    @Test
    void thisIsTheBootVersionThatTheBuildNames() {
        assertThat(SpringApplication.class.getPackage().getImplementationVersion())
                .isEqualTo(System.getProperty("boot.version"));
    }

    @ParameterizedTest
    @CsvSource({"/purchases?count=1, purchase", "/lines, line", "/notes, note"})
    void hibernateAndMyBatisPlusTakeTheirIdsFromTheBox(String route, String table) {
        var answer = post(url + route, "");
        String id = answer.text("id");

        assertThat(answer.body()).contains('"' + id + '"');
        assertThat(Layout.DEFAULT.decode(Long.parseLong(id)).node()).isIn(status().nodeIds());
        assertThat(database.sql("SELECT id FROM " + table + " WHERE id = " + id))
                .containsExactly(id);
    }

    @Test
    void insertsAreBatched() {
        Statistics statistics = application
                .getBean(EntityManagerFactory.class)
                .unwrap(SessionFactory.class)
                .getStatistics();
        statistics.clear();

        post(url + "/purchases?count=1000", "");

        assertThat(statistics.getEntityInsertCount()).isEqualTo(1000);
        assertThat(statistics.getPrepareStatementCount()).isLessThanOrEqualTo(10);
    }

    @Test
    void anIdSurvivesJsonParseInNodeAndOtherLongsStayNumbers() {
        String script = """
                fetch(process.argv[1], {method: "POST"}).then(answer => answer.text()).then(text => {
                  const purchase = JSON.parse(text);
                  console.log(purchase.id, typeof purchase.id, typeof purchase.cents);
                });""";

        String[] printed = Child.run(
                        folder,
                        Programs.find("node", "apt-get install nodejs"),
                        "-e",
                        script,
                        url + "/purchases?count=1")
                .strip()
                .split(" ", -1);

        assertThat(printed).endsWith("string", "number");
        assertThat(database.sql("SELECT id FROM purchase WHERE id = " + printed[0]))
                .containsExactly(printed[0]);
    }

    @ParameterizedTest
    @ValueSource(strings = {X, "\"" + X + "\""})
    void idsAreReadFromStringsAndNumbersAndWrittenAsStrings(String id) {
        Map.of(
                        "/echo/purchase",
                        "{'id':X,'cents':7,'customer':X}",
                        "/echo/basket",
                        "{'id':X,'purchases':[X],'cents':7}")
                .forEach((route, json) -> assertThat(
                                post(url + route, json.replace('\'', '"').replace("X", id))
                                        .json())
                        .isEqualTo(JsonParser.parseString(json.replace("X", "'" + X + "'"))));
    }

    @Test
    void renewalsGoOnAndReconnectWhileTransactionsHoldTheWholePool() {
        ExecutorService callers = Executors.newFixedThreadPool(2);
        List<CompletableFuture<Http>> holders = Stream.generate(
                        () -> CompletableFuture.supplyAsync(() -> post(url + "/hold", ""), callers))
                .limit(2)
                .toList();
        Await.until(
                "both connections are held",
                () -> database.sql("SELECT pid FROM pg_stat_activity WHERE state = 'idle in transaction'")
                                .size()
                        == 2);
        Status before = status();

        assertThat(
                        database.sql(
                                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE state = 'idle' AND query LIKE '%clock_timestamp%'"))
                .contains("t");
        Await.until(
                "more than a lease has passed",
                () -> Instant.now().isAfter(before.mintUntil().plusSeconds(3)));
        Status during = status();
        application.getBean(Shop.class).letGo.countDown();

        assertThat(holders).allMatch(holder -> holder.join().status() == 200);
        assertThat(during.refusal()).isNull();
        assertThat(during.nodeIds()).isEqualTo(before.nodeIds());
        assertThat(Long.parseLong(record(during.nodeIds().get(0)).split("[= ]", -1)[1]))
                .as("after the rollbacks")
                .isGreaterThanOrEqualTo(during.mintUntil().toEpochMilli());
        callers.shutdown();
    }

    @Test
    void aBoxThatCannotMintIsUnreadyButAliveAndRaisesAnEvent() throws Exception {
        assertThat(health("/readiness")).isEqualTo("UP");
        try (Connection blocker = DriverManager.getConnection(database.jdbcUrl());
                Statement statement = blocker.createStatement()) {
            blocker.setAutoCommit(false);
            statement.execute("LOCK TABLE mintmark_registry");

            Await.until("it is unready", () -> health("/readiness").equals("OUT_OF_SERVICE"));

            assertThat(health("/liveness")).isEqualTo("UP");
            assertThat(Http.get(url + "/actuator/health/mintmark").body()).contains("OUT_OF_SERVICE", "no_lease");
            assertThat(application
                            .getBean(MeterRegistry.class)
                            .get("mintmark.ready")
                            .gauge()
                            .value())
                    .isZero();
            assertThat(application.getBean(Shop.class).alarms).map(Alarm::kind).contains(Alarm.Kind.RENEWAL_FAILING);
        }
        Await.until("it is ready again", () -> health("/readiness").equals("UP"));
    }

    @Test
    void twoInstancesFillOneTableWhileOneIsKilledAndRestarted() throws Exception {
        database.sql("TRUNCATE purchase");
        int port = Ports.free();
        String other = "http://127.0.0.1:" + port;
        List<String> logs = new ArrayList<>();
        for (int life = 0; life < 2; life++) {
            try (Child instance = launch(port)) {
                List<List<Integer>> statuses = Together.run(
                        2,
                        index -> Stream.generate(() -> post((index == 0 ? url : other) + "/purchases?count=1000", "")
                                        .status())
                                .limit(25)
                                .toList());
                assertThat(statuses.stream().flatMap(List::stream)).containsOnly(200);
                logs.add(instance.output());
                // The kill lands in the middle of one more request.
                var unused = CompletableFuture.runAsync(() -> post(other + "/purchases?count=20000", ""));
                Await.until(
                        "it is inserting",
                        () -> !database.sql(
                                        "SELECT pid FROM pg_stat_activity WHERE backend_xid IS NOT NULL AND query LIKE 'insert into purchase%'")
                                .isEmpty());
            }
        }

        assertThat(database.sql("SELECT count(DISTINCT id) FROM purchase")).containsExactly("100000");
        assertThat(database.sql("SELECT DISTINCT id >> 12 & 1023 FROM purchase"))
                .hasSizeBetween(2, 3);
        assertThat(logs).noneMatch(log -> log.contains("duplicate key"));
    }

    @Test
    void aRequestUnderWayAtSigtermGetsItsIdAndThenTheLeaseIsReleased() throws Exception {
        int port = Ports.free();
        Path go = folder.resolve("go");
        try (Child instance = launch(port)) {
            Future<Http> slow =
                    CompletableFuture.supplyAsync(() -> post("http://127.0.0.1:" + port + "/slow?until=" + go, ""));
            instance.awaitOutput("a slow request is under way");
            instance.terminate();
            instance.awaitOutput("Commencing graceful shutdown");
            Files.createFile(go);

            DecodedId id = Layout.DEFAULT.decode(Long.parseLong(slow.get().text("id")));
            instance.exitStatus();

            assertThat(record(id.node())).startsWith("mintUntil=" + id.time().toEpochMilli() + " holder= ");
            assertThat(instance.output())
                    .containsSubsequence(
                            "Graceful shutdown complete", "stopped minting", "HikariPool-1 - Shutdown initiated");
        }
    }

    private Child launch(int port) {
        Child instance = Child.java(folder, Map.of(), Shop.class.getName(), arguments(port, "--mintmark.lease=6s"));
        instance.awaitOutput("Started Shop");
        return instance;
    }

    private List<String> arguments(int port, String... more) {
        List<String> arguments = new ArrayList<>(List.of(
                "--mintmark.registry=datasource",
                "--server.address=127.0.0.1",
                "--server.port=" + port,
                "--spring.datasource.url=" + database.jdbcUrl(),
                "--spring.datasource.hikari.maximum-pool-size=2",
                "--spring.datasource.hikari.auto-commit=false",
                "--spring.jpa.open-in-view=false",
                "--spring.jpa.properties.hibernate.jdbc.batch_size=100",
                "--management.endpoint.health.probes.enabled=true",
                "--management.endpoint.health.show-details=always",
                "--logging.level.org.hibernate=warn"));
        arguments.addAll(List.of(more));
        return arguments;
    }

    private Status status() {
        return application.getBean(ManagedIds.class).box().status();
    }

    private String record(int nodeId) {
        return database.sql("SELECT content FROM mintmark_registry WHERE name = 'node-" + nodeId + "'")
                .get(0);
    }

    private String health(String group) {
        return Http.get(url + "/actuator/health" + group).text("status");
    }

    private static Http post(String url, String json) {
        return Http.send("POST", url, json, "Content-Type", "application/json", "Accept", "application/json");
    }
}
