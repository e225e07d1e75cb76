package io.mintmark.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.Layout;
import io.mintmark.Mintmark;
import io.mintmark.Registry;
import io.mintmark.testkit.Postgres;
import io.mintmark.testkit.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.jooq.CloseableDSLContext;
import org.jooq.DSLContext;
import org.jooq.TableField;
import org.jooq.UniqueKey;
import org.jooq.impl.DSL;
import org.jooq.impl.Internal;
import org.jooq.impl.SQLDataType;
import org.jooq.impl.TableImpl;
import org.jooq.impl.UpdatableRecordImpl;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecipesIT {
    private static final Orders ORDERS = new Orders();

    @AutoClose
    private static Postgres database;

    /** What jOOQ's code generator makes of the table. */
    @SuppressWarnings("serial")
    public static final class Orders extends TableImpl<OrdersRecord> {
        final TableField<OrdersRecord, Long> id = createField(DSL.name("id"), SQLDataType.BIGINT.nullable(false));

        Orders() {
            super(DSL.name("orders"));
        }

        @Override
        public Class<OrdersRecord> getRecordType() {
            return OrdersRecord.class;
        }

        @Override
        public UniqueKey<OrdersRecord> getPrimaryKey() {
            return Internal.createUniqueKey(this, id);
        }
    }

    @SuppressWarnings("serial")
    public static final class OrdersRecord extends UpdatableRecordImpl<OrdersRecord> {
        public OrdersRecord() {
            super(ORDERS);
        }
    }

    @BeforeAll
    static void startDatabase(@TempDir Path folder) throws IOException {
        database = new Postgres(folder);
        database.sql("CREATE TABLE orders (id bigint PRIMARY KEY)");
        try (Registry registry = box().openRegistry()) {
            registry.init();
        }
    }

    @Test
    void everyJavaBlockOfThePageIsCodeThatRunsHere() throws IOException {
        StringBuilder sources = new StringBuilder();
        for (String name : List.of("JooqIds", "SparkIds", "RecipesIT")) {
            sources.append(Files.readString(Path.of("src/test/java/io/mintmark/recipes", name + ".java")));
        }

        assertThat(Pattern.compile("(?s)```java\n(.*?)```")
                        .matcher(Files.readString(Project.file("docs/recipes.md")))
                        .results())
                .hasSize(4)
                .allSatisfy(block -> assertThat(sources).containsIgnoringWhitespaces(block.group(1)));
    }

    @Test
    void jooqFillsANewRecordAndKeepsAnIdThatIsSet() {
        try (Mintmark ids = box().open();
                CloseableDSLContext plain = DSL.using(database.jdbcUrl())) {
            DSLContext jooq =
                    plain.configuration().deriveAppending(new JooqIds(ids)).dsl();
            OrdersRecord order = jooq.newRecord(ORDERS);
            order.store();

            OrdersRecord imported = jooq.newRecord(ORDERS);
            imported.set(ORDERS.id, 42L);
            imported.store();
            jooq.batchInsert(jooq.newRecord(ORDERS), jooq.newRecord(ORDERS)).execute();

            assertThat(Layout.DEFAULT.decode(order.get(ORDERS.id)).node())
                    .isIn(ids.status().nodeIds());
            assertThat(database.sql("SELECT id FROM orders")).hasSize(4).contains("42", "" + order.get(ORDERS.id));
        }
    }

    @Test
    void sixtyFourSparkTasksShareOneGenerator(@TempDir Path folder) throws IOException {
        String registry = database.jdbcUrl();
        String path = folder.resolve("orders").toString();
        try (SparkSession spark = SparkSession.builder()
                .master("local[4]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
                .config("spark.log.level", "WARN")
                .getOrCreate()) {
            Dataset<Row> rows = spark.range(0, 200_000, 1, 64)
                    .select(functions.spark_partition_id().as("task"));

            rows.withColumn("id", SparkIds.newId(registry)).write().parquet(path);

            List<Row> written = spark.read().parquet(path).select("task", "id").collectAsList();
            assertThat(written.stream().map(row -> row.getLong(1)).distinct().count())
                    .isEqualTo(200_000);
            assertThat(written.stream().map(row -> row.getInt(0)).distinct()).hasSize(64);
        }
        try (Registry leases = box().openRegistry()) {
            assertThat(leases.nodes().inUse().stream()
                            .map(Registry.Node::holder)
                            .distinct())
                    .hasSize(1);
        }
    }

    private static Mintmark.Builder box() {
        return Mintmark.builder().registry(database.jdbcUrl()).datacenter(0);
    }
}
