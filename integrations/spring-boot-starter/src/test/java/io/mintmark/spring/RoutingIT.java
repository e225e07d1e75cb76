package io.mintmark.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.baomidou.dynamic.datasource.DynamicRoutingDataSource;
import com.zaxxer.hikari.HikariDataSource;
import io.mintmark.IdSource;
import io.mintmark.testkit.Postgres;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.target.HotSwappableTargetSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** An application with a schema for each tenant has one registry, or does not start. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RoutingIT {
    private static final ThreadLocal<String> TENANT = ThreadLocal.withInitial(() -> "north");

    @AutoClose
    private Postgres database;

    static class MintsForATenant {
        MintsForATenant(IdSource ids) {
            TENANT.set("south");
            try {
                ids.nextId();
            } finally {
                TENANT.remove();
            }
        }
    }

    /** Hand-written, with nothing in its name or its ancestors to tell what it does. */
    abstract static class Chooser extends AbstractDataSource {
        abstract DataSource current();

        @Override
        public Connection getConnection() throws SQLException {
            return current().getConnection();
        }

        @Override
        public Connection getConnection(String user, String password) throws SQLException {
            return current().getConnection(user, password);
        }
    }

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        database = new Postgres(folder);
    }

    @BeforeEach
    void emptyTheTenants() {
        database.sql("DROP SCHEMA IF EXISTS north, south CASCADE", "CREATE SCHEMA north", "CREATE SCHEMA south");
    }

    Stream<Named<Supplier<DataSource>>> routers() {
        return Stream.of(
                Named.of("Spring's", this::router),
                Named.of("wrapped", () -> new DelegatingDataSource(new LazyConnectionDataSourceProxy(router()))),
                Named.of("behind AOP", () -> (DataSource) new ProxyFactory(router()).getProxy()),
                Named.of("under a pool", () -> {
                    HikariDataSource pool = new HikariDataSource();
                    pool.setDataSource(router());
                    return pool;
                }),
                Named.of("baomidou's, wrapped", () -> {
                    DynamicRoutingDataSource router = new DynamicRoutingDataSource(List.of());
                    router.addDataSource("master", plain("north"));
                    router.addDataSource("south", plain("south"));
                    return new TransactionAwareDataSourceProxy(router);
                }),
                Named.of("by a map", () -> new Chooser() {
                    final Map<String, Object> all = Map.of("north", plain("north"), "south", plain("south"));

                    @Override
                    DataSource current() {
                        return (DataSource) all.get(TENANT.get());
                    }
                }),
                Named.of("by a function", () -> new Chooser() {
                    final Function<String, DataSource> open = RoutingIT.this::plain;

                    @Override
                    DataSource current() {
                        return open.apply(TENANT.get());
                    }
                }),
                Named.of("by two fields", () -> new Chooser() {
                    final DataSource north = plain("north");
                    final DataSource south = plain("south");

                    @Override
                    DataSource current() {
                        return TENANT.get().equals("north") ? north : south;
                    }
                }),
                Named.of(
                        "by a proxy whose target changes",
                        () -> ProxyFactory.getProxy(DataSource.class, new HotSwappableTargetSource(plain("north")))));
    }

    @ParameterizedTest
    @MethodSource("routers")
    void aRoutingDataSourceIsRefusedBeforeAnyRegistryIsMade(Supplier<DataSource> router) {
        assertThatThrownBy(() -> run(Map.of("tenants", router)).close())
                .rootCause()
                .hasMessageContainingAll(
                        "'tenants'", "chooses among", "mintmark.datasource=", "mintmark.registry=jdbc:");
        assertThat(schemasWithARegistry()).isEmpty();
    }

    @Test
    void theNamedOneKeepsTheRegistryAndTheLogSaysWhere() {
        PrintStream console = System.out;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setOut(new PrintStream(log, true, UTF_8));
        try {
            run(
                            Map.of("tenants", this::router, "shared", () -> pool("north")),
                            "mintmark.datasource=shared",
                            "logging.level.io.mintmark=info")
                    .close();
        } finally {
            System.setOut(console);
        }

        assertThat(schemasWithARegistry()).containsExactly("north");
        assertThat(log.toString(UTF_8))
                .containsOnlyOnce("in schema north of database postgres at 127.0.0.1:" + database.port())
                .doesNotContain("s3cret");
    }

    @Test
    void wrappersAroundOneDatabaseAreAccepted() {
        run(Map.of("only", () -> {
                    LazyConnectionDataSourceProxy lazy = new LazyConnectionDataSourceProxy(pool("north"));
                    lazy.setReadOnlyDataSource(plain("south"));
                    return (DataSource) new ProxyFactory(new TransactionAwareDataSourceProxy(lazy)).getProxy();
                }))
                .close();

        assertThat(schemasWithARegistry()).containsExactly("north");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            mintmark.datasource=        | Set mintmark.datasource=
            mintmark.datasource=tenants | 'tenants' chooses among
            mintmark.datasource=shraed  | mintmark.datasource=shraed names no DataSource bean
            mintmark.datasource=shared mintmark.registry=jdbc:postgresql://127.0.0.1:1/a | has no effect
            """)
    void aWrongChoiceIsExplained(String properties, String message) {
        assertThatThrownBy(() -> run(
                                Map.of("tenants", this::router, "shared", () -> plain("north")),
                                properties.split(" ", -1))
                        .close())
                .hasStackTraceContaining(message);
    }

    private List<String> schemasWithARegistry() {
        return database.sql("SELECT schemaname FROM pg_tables WHERE tablename = 'mintmark_registry'");
    }

    private DataSource router() {
        AbstractRoutingDataSource router = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return TENANT.get();
            }
        };
        router.setTargetDataSources(Map.of("north", pool("north"), "south", pool("south")));
        router.afterPropertiesSet();
        return router;
    }

    private DataSource pool(String schema) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(database.jdbcUrl() + "&password=s3cret&currentSchema=" + schema);
        pool.setMaximumPoolSize(1);
        return pool;
    }

    private DataSource plain(String schema) {
        return new DriverManagerDataSource(database.jdbcUrl() + "&currentSchema=" + schema);
    }

    private static ConfigurableApplicationContext run(Map<String, Supplier<DataSource>> sources, String... properties) {
        return Applications.run(
                Applications.of(List.of(MintsForATenant.class))
                        .properties("mintmark.registry=datasource")
                        .initializers(context -> sources.forEach((name, source) ->
                                ((GenericApplicationContext) context).registerBean(name, DataSource.class, source))),
                properties);
    }
}
