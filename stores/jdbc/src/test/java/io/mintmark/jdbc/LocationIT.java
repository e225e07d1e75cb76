package io.mintmark.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.Postgres;
import io.mintmark.testkit.Relay;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.DriverManager;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A store whose data source leads somewhere else when it reconnects. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LocationIT {
    @AutoClose
    private Postgres database;

    private volatile String url;
    private final DataSource source = (DataSource) Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {DataSource.class},
            (proxy, method, arguments) -> DriverManager.getConnection(url + "&ApplicationName=store"));

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        database = new Postgres(folder);
        database.sql("CREATE SCHEMA south", "CREATE DATABASE other");
    }

    @ParameterizedTest
    @CsvSource({
        "/postgres?currentSchema=south&, schema south of database postgres",
        "/other?, schema public of database other"
    })
    void anotherSchemaOrDatabaseIsRefusedUntilTheFirstIsBack(String path, String place) throws StoreException {
        url = database.jdbcUrl();
        try (Store store = JdbcStore.of(source, "strayed")) {
            store.compareAndSet("node-1", null, "a");

            reconnectTo(url.replace("/postgres?", path));
            assertThatThrownBy(() -> store.compareAndSet("node-1", null, "b"))
                    .hasMessageContainingAll("schema public of database postgres", place, "second registry");
            assertThat(store.toString()).contains("schema public of database postgres");

            reconnectTo(database.jdbcUrl());
            assertThat(store.read("node-1")).isEqualTo("a");
        }
    }

    @Test
    void anotherHostIsFollowed() throws Exception {
        url = database.jdbcUrl();
        try (Relay otherHost = new Relay(database.port());
                Store store = JdbcStore.of(source, "failed_over")) {
            store.compareAndSet("node-1", null, "a");

            reconnectTo(database.jdbcUrl(otherHost.port(), "root"));

            assertThat(store.compareAndSet("node-1", "a", "b")).isTrue();
            assertThat(store.toString()).endsWith(":" + otherHost.port());
        }
    }

    @Test
    void theSchemaIsTheOneThatHasTheTable() throws StoreException {
        url = database.jdbcUrl();
        try (Store store = JdbcStore.of(source, "further")) {
            store.compareAndSet("node-1", null, "a");

            reconnectTo(url + "&currentSchema=south,public");

            assertThat(store.read("node-1")).isEqualTo("a");
            assertThat(store.toString()).contains("schema public");
        }
    }

    @Test
    void aSchemaThatDoesNotExistIsExplained() {
        url = database.jdbcUrl() + "&currentSchema=nowhere";
        try (Store store = JdbcStore.of(source)) {
            assertThatThrownBy(store::list).hasMessageContaining("no current schema");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://db:5432/shop?password=secret      | db:5432
            jdbc:mysql:loadbalance://a,[::1]:3306/shop          | a,[::1]:3306
            jdbc:mysql://user:secret@db/shop                    |
            jdbc:mysql://user:123/456@db/shop                   |
            jdbc:mysql://address=(host=db)(password=secret)/shop |
            jdbc:postgresql:shop                                |
            """)
    void onlyPlainHostsAreTakenFromAUrl(String address, String hosts) {
        assertThat(Location.hostsIn(address)).isEqualTo(hosts);
    }

    private void reconnectTo(String next) {
        url = next;
        database.sql("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE application_name = 'store'");
    }
}
