package io.mintmark.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HikariStoreIT {
    @AutoClose
    private static Postgres database;

    @BeforeAll
    static void startDatabase(@TempDir Path folder) throws IOException {
        database = new Postgres(folder);
        database.sql("CREATE USER shop");
    }

    @Test
    void aNewPasswordOfThePoolIsUsedAndAFailedLoginIsShown() throws StoreException {
        try (HikariDataSource pool = connected(new HikariDataSource())) {
            pool.setPassword(changePassword("first-secret"));
            try (Store store = HikariStore.beside(pool, "ids")) {
                store.list();
                pool.setPassword(changePassword("second-secret"));
                store.list();
                changePassword("third-secret");
                assertThatThrownBy(store::list)
                        .hasMessageContaining("password authentication failed")
                        .hasCauseInstanceOf(SQLException.class);
                pool.getHikariConfigMXBean().setPassword("third-secret");
                assertThat(store.list()).isEmpty();
            }
        }
    }

    @Test
    void aSubclassSuppliesTheCredentialsOfEachLogin() throws StoreException {
        AtomicReference<String> password = new AtomicReference<>(changePassword("first-secret"));
        HikariDataSource supplying = new HikariDataSource() {
            @Override
            public Credentials getCredentials() {
                return Credentials.of("shop", password.get());
            }
        };
        try (HikariDataSource pool = connected(supplying);
                Store store = HikariStore.beside(pool, "ids")) {
            store.list();
            password.set(changePassword("second-secret"));
            assertThat(store.list()).isEmpty();
        }
    }

    @Test
    void theLoginTimeOutOfTheJvmIsLeftAloneAndNoConnectionIsLeftOpen() throws StoreException {
        int before = DriverManager.getLoginTimeout();
        DriverManager.setLoginTimeout(77);
        try (HikariDataSource pool = connected(new HikariDataSource())) {
            pool.setPassword(changePassword("first-secret"));
            try (Store store = HikariStore.beside(pool, "ids")) {
                store.list();
                assertThat(DriverManager.getLoginTimeout()).isEqualTo(77);
            }
            Await.until(
                    "the connection is closed",
                    () -> database.sql("SELECT pid FROM pg_stat_activity WHERE usename = 'shop'")
                            .isEmpty());
        } finally {
            DriverManager.setLoginTimeout(before);
        }
    }

    private static HikariDataSource connected(HikariDataSource pool) {
        pool.setJdbcUrl(database.jdbcUrl(database.port(), "shop"));
        pool.setUsername("shop");
        return pool;
    }

    /** Also ends the user's connections, so that the old password is of no more use. */
    private static String changePassword(String password) {
        database.sql(
                "ALTER USER shop PASSWORD '" + password + "'",
                "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE usename = 'shop'");
        return password;
    }
}
