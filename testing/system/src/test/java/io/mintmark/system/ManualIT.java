package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cn.hutool.core.util.IdUtil;
import io.mintmark.Layout;
import io.mintmark.Mintmark;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.MySql;
import io.mintmark.testkit.Postgres;
import io.mintmark.testkit.SqlServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Follows the pages on reading IDs and on moving over, as they are written. */
class ManualIT {
    private static final long X = 2138787284382666759L;

    @TempDir
    Path folder;

    /** An old writer. Given a worker id and a data centre id, it is pinned. */
    static final class HutoolWriter {
        public static void main(String[] args) throws IOException {
            try (Writer out = Files.newBufferedWriter(Path.of(args[0]))) {
                System.out.println("writing");
                do {
                    for (int i = 0; i < 4000; i++) {
                        out.write(IdUtil.getSnowflake(Long.parseLong(args[1]), Long.parseLong(args[2]))
                                        .nextId() + "\n");
                    }
                    Await.sleep(Duration.ofMillis(20));
                } while (!Files.exists(Path.of(args[0] + ".stop")));
            }
        }

        private HutoolWriter() {}
    }

    @Test
    void theHutoolRecipeGivesNoDuplicateWhereSkippingItsReservationDoes() throws Exception {
        Manual recipe = Manual.page("migrating").section("From Hutool");
        Matcher pinned = Pattern.compile("getSnowflake\\((\\d+), (\\d+)\\)")
                .matcher(recipe.blocks("java").get(0));
        assertThat(pinned.find()).isTrue();
        List<String> pin = List.of(pinned.group(1), pinned.group(2));
        List<String> steps = recipe.blocks("sh");
        String registry = "file:" + folder.resolve("registry");

        besideHutool("recent.csv", pin, () -> {});
        Files.writeString(folder.resolve("recent.csv"), "id\n" + Files.readString(folder.resolve("recent.csv")));
        String audit = shell(steps.get(0), Map.of());
        assertThat(audit.lines().filter(line -> line.startsWith("node")))
                .singleElement()
                .asString()
                .contains(" 354 ");
        shell(
                steps.get(1),
                Map.of("REGISTRY", registry, "LARGEST", audit.replaceFirst("(?s).*largest +(\\d+).*", "$1")));

        try (Mintmark unlucky =
                        Mintmark.builder().registry(registry).nodeId(354).start();
                Mintmark box = Mintmark.builder().registry(registry).open()) {
            besideHutool("old-1", pin, () -> mintInto("new-1", box));
            besideHutool("old-2", pin, () -> mintInto("new-2", box));
            assertThat(unlucky.status().refusal().detail()).contains("354, which is reserved");
        }
        assertThat(shell("mintmark audit recent.csv old-1 old-2 new-1 new-2", Map.of()))
                .contains("duplicates  0\n");
        assertThat(shell(steps.get(2), Map.of("REGISTRY", registry))).contains("354 is not reserved");

        try (Mintmark careless = Mintmark.builder()
                .registry("file:" + folder.resolve("other"))
                .nodeId(354)
                .open()) {
            besideHutool("old-3", pin, () -> mintInto("new-3", careless));
        }
        assertThat(shell("! mintmark audit old-3 new-3", Map.of())).contains("such as");
    }

    @Test
    void theBaiduRecipeStartsAboveItsBound() throws IOException {
        List<String> steps = Manual.page("migrating").section("From Baidu").blocks("sh");
        String bound = Tools.idsIn(shell(steps.get(0), Map.of())).get(0).toString();
        String layout = steps.get(1).replaceFirst("(?s).*--layout ", "").strip();

        shell(steps.get(1), Map.of("REGISTRY", "file:registry", "BOUND", bound));

        assertThat(Long.parseLong(
                        shell("mintmark next --registry file:registry --layout " + layout + " 2>log", Map.of())
                                .strip()))
                .isGreaterThan(Long.parseLong(bound));
        assertThat(Layout.parse(layout).end().toString()).startsWith("2051");
    }

    @Test
    void theCommandsForReadingIdsPrintWhatThePageShows() throws IOException {
        List<MatchResult> examples = Pattern.compile("\\$ (mintmark .*)\n +(.*\n)")
                .matcher(Manual.page("ids").text())
                .results()
                .toList();

        assertThat(examples)
                .hasSize(2)
                .allSatisfy(
                        example -> assertThat(shell(example.group(1), Map.of())).isEqualTo(example.group(2)));
    }

    @Test
    void postgresTurnsIdsIntoTimesAndBack() throws IOException {
        try (Postgres database = new Postgres(folder)) {
            database.sql(Manual.page("ids").section("PostgreSQL").blocks("sql").get(0));

            assertConverts(
                    database,
                    "SELECT to_char(id_time(%d) AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS.US')",
                    "SELECT id_at('%s+00')");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void mySqlTurnsIdsIntoTimesAndBackAndItsCounterStaysOutOfTheWay(boolean oracle) throws IOException {
        try (MySql database = oracle ? MySql.oracle(folder) : MySql.mariaDb(folder)) {
            database.sql(Manual.page("ids")
                    .section("MySQL")
                    .blocks("sql")
                    .get(0)
                    .strip()
                    .split(";"));
            assertConverts(
                    database, "SELECT date_format(id_time(%d), '%%Y-%%m-%%d %%H:%%i:%%s.%%f')", "SELECT id_at('%s')");

            String create = "CREATE TABLE orders (id BIGINT AUTO_INCREMENT PRIMARY KEY)";
            String[] mixedWriters = {
                "INSERT INTO orders VALUES (" + X + ")",
                "INSERT INTO orders VALUES ()",
                "INSERT INTO orders VALUES (" + (X + 1) + ")"
            };
            database.sql(create);
            assertThatThrownBy(() -> database.sql(mixedWriters)).hasMessageContaining("Duplicate entry");

            database.sql("DROP TABLE orders", create, "INSERT INTO orders VALUES ()");
            database.sql(Manual.page("migrating")
                    .section("From a sequence")
                    .blocks("sql")
                    .get(0));
            database.sql(mixedWriters);
            assertThat(database.sql("INSERT INTO orders VALUES ()", "SELECT last_insert_id()"))
                    .containsExactly("9223370000000000001");
        }
    }

    private static void assertConverts(SqlServer database, String toTime, String toId) {
        DateTimeFormatter form =
                DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS").withZone(ZoneOffset.UTC);
        for (long id : List.of(0L, X, 1278735254782615552L, 1541815603606036480L, Long.MAX_VALUE)) {
            String time = form.format(Layout.DEFAULT.decode(id).time());
            assertThat(database.sql(toTime.formatted(id))).containsExactly(time);
            assertThat(database.sql(toId.formatted(time))).containsExactly(Long.toString(id >> 22 << 22));
        }
    }

    private void besideHutool(String file, List<String> pin, Runnable work) throws IOException {
        try (Child writer =
                Child.java(folder, Map.of(), HutoolWriter.class.getName(), List.of(file, pin.get(0), pin.get(1)))) {
            writer.awaitOutput("writing");
            Await.until("it has written", () -> folder.resolve(file).toFile().length() > 0);
            work.run();
            Files.createFile(folder.resolve(file + ".stop"));
            assertThat(writer.exitStatus()).isZero();
        }
    }

    private void mintInto(String file, Mintmark box) {
        try {
            Files.write(
                    folder.resolve(file),
                    LongStream.of(box.nextIds(2_000_000))
                            .mapToObj(Long::toString)
                            .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String shell(String commands, Map<String, String> variables) {
        return Shell.run(folder, commands, variables);
    }
}
