package io.mintmark.apps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.IdSource;
import io.mintmark.Mintmark;
import io.mintmark.Registry;
import io.mintmark.testkit.MySql;
import io.mintmark.testkit.Postgres;
import io.mintmark.testkit.SqlServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The registry's table beside Flyway and Liquibase. Each test has an empty database. */
class MigrationsIT {
    private static final AtomicInteger DATABASES = new AtomicInteger();

    @AutoClose
    private static Postgres postgres;

    @AutoClose
    private static MySql mariaDb;

    private String url;
    private JdbcTemplate sql;

    static class MintsBeforeFlywayExists {
        MintsBeforeFlywayExists(IdSource ids) {
            ids.nextId();
        }
    }

    static class MintsBeforeFlywayRuns {
        MintsBeforeFlywayRuns(Flyway flyway, IdSource ids) {
            assertThat(flyway.info().applied()).isEmpty();
            ids.nextId();
        }
    }

    enum First {
        INIT,
        BEAN(MintsBeforeFlywayExists.class),
        LATER_BEAN(MintsBeforeFlywayRuns.class),
        MIGRATION;

        @SuppressWarnings("ImmutableEnumChecker")
        final Class<?>[] beans;

        First(Class<?>... beans) {
            this.beans = beans;
        }
    }

    @BeforeAll
    static void startServers(@TempDir Path folder) throws IOException {
        postgres = new Postgres(folder);
        mariaDb = MySql.mariaDb(folder);
    }

    @ParameterizedTest
    @CsvSource({
        "postgresql, INIT, false",
        "postgresql, INIT, true",
        "postgresql, BEAN, false",
        "postgresql, LATER_BEAN, true",
        "postgresql, MIGRATION, true",
        "mariadb, INIT, false",
        "mariadb, BEAN, true"
    })
    void flywayRunsEveryMigrationWhoeverComesFirst(String product, First first, boolean baselineOnMigrate) {
        createDatabase(product);

        start(
                first,
                "spring.flyway.enabled=true",
                "spring.flyway.locations=db/migration,db/from-zero",
                "spring.flyway.baseline-on-migrate=" + baselineOnMigrate);

        assertThat(history("flyway_schema_history")).containsExactly("0 SQL", "1 SQL");
        assertThat(count("purchase")).isZero();
    }

    @Test
    void withoutTheStartersHelpFlywayRefusesTheSchema() {
        createDatabase("postgresql");

        assertThatThrownBy(() -> start(
                        First.INIT,
                        "spring.flyway.enabled=true",
                        "spring.autoconfigure.exclude=io.mintmark.spring.MintmarkFlywayAutoConfiguration"))
                .hasStackTraceContaining("Found non-empty schema");
    }

    @Test
    void flywaysOwnSchemaAndTableAreFollowedAndExtensionsOverlooked() {
        createDatabase("postgresql");
        sql.execute("CREATE SCHEMA shop; CREATE EXTENSION pg_buffercache SCHEMA shop");

        start(
                First.BEAN,
                "mintmark.schema=shop",
                "mintmark.table=leases",
                "spring.flyway.enabled=true",
                "spring.flyway.schemas=shop,archive",
                "spring.flyway.table=History");

        assertThat(history("shop.\"History\"")).containsExactly("1 SQL");
        assertThat(count("shop.leases")).isPositive();
    }

    @Test
    void aSchemaWithOtherTablesIsLeftToFlyway() {
        createDatabase("postgresql");
        sql.execute("CREATE TABLE purchase (id bigint PRIMARY KEY)");

        assertThatThrownBy(() -> start(First.INIT, "spring.flyway.enabled=true"))
                .hasStackTraceContaining("Found non-empty schema");
        start(First.BEAN, "spring.flyway.enabled=true", "spring.flyway.baseline-on-migrate=true");

        assertThat(history("flyway_schema_history")).containsExactly("1 BASELINE");
    }

    @Test
    void aRegistryInASchemaOfItsOwnDoesNotDisturbAFlywayOutsideTheApplication() {
        createDatabase("postgresql");
        init(url + "&table=mintmark.mintmark_registry");
        String header = "SELECT content FROM mintmark.mintmark_registry WHERE name = 'header'";
        String before = sql.queryForObject(header, String.class);

        assertThat(Flyway.configure().dataSource(sql.getDataSource()).load().migrate().migrationsExecuted)
                .isOne();
        start(First.MIGRATION, "mintmark.schema=mintmark");

        assertThat(sql.queryForObject(header, String.class)).isEqualTo(before);
        assertThat(sql.queryForList("SELECT schemaname FROM pg_tables WHERE tablename ~ 'mintmark'", String.class))
                .containsExactly("mintmark");
    }

    /** The change log also runs the SQL that ships in mintmark-jdbc. */
    @ParameterizedTest
    @CsvSource({"postgresql, INIT", "postgresql, BEAN", "postgresql, MIGRATION", "mariadb, MIGRATION"})
    void liquibaseRunsEveryChangeSetWhoeverComesFirst(String product, First first) {
        createDatabase(product);

        start(first, "spring.liquibase.enabled=true");

        assertThat(count("DATABASECHANGELOG")).isEqualTo(2);
        assertThat(count("purchase")).isZero();
        assertThat(count("mintmark_registry")).isPositive();
    }

    @Test
    void aTableThatNothingWouldUseStopsTheStart() {
        assertThatThrownBy(() -> SmallApplication.run(
                        SmallApplication.with(), "mintmark.servers=http://127.0.0.1:1", "mintmark.table=leases"))
                .hasStackTraceContaining("mintmark.table=leases has no effect");
    }

    private void createDatabase(String product) {
        SqlServer server = product.equals("postgresql") ? postgres : mariaDb;
        String name = "shop" + DATABASES.incrementAndGet();
        server.sql("CREATE DATABASE " + name);
        url = server.jdbcUrl().replaceFirst("/\\w+\\?", "/" + name + "?");
        sql = new JdbcTemplate(new DriverManagerDataSource(url));
    }

    private void start(First first, String... properties) {
        if (first == First.INIT) {
            init(url);
        }
        String[] all = Stream.concat(
                        Stream.of("mintmark.registry=datasource", "spring.datasource.url=" + url),
                        Stream.of(properties))
                .toArray(String[]::new);
        try (ConfigurableApplicationContext context = SmallApplication.run(SmallApplication.with(first.beans), all)) {
            assertThat(context.getBean(IdSource.class).nextId()).isPositive();
        }
    }

    private static void init(String url) {
        try (Registry registry = Mintmark.builder().registry(url).datacenter(0).openRegistry()) {
            registry.init();
        }
    }

    private List<String> history(String table) {
        return sql.queryForList(
                "SELECT concat(version, ' ', type) FROM " + table + " WHERE type <> 'SCHEMA' ORDER BY installed_rank",
                String.class);
    }

    private int count(String table) {
        return sql.queryForObject("SELECT count(*) FROM " + table, Integer.class);
    }
}
