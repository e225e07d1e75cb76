package io.mintmark.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.Postgres;
import io.mintmark.testkit.RegistryServer;
import io.mintmark.testkit.SqlServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresTest extends SqlStoreContract {
    @Override
    SqlServer start(Path folder) throws IOException {
        return new Postgres(folder);
    }

    @Override
    void createUser(String name) {
        database.sql("CREATE USER " + name + " PASSWORD '" + PASSWORD + "'");
    }

    @Test
    void aCommitThatNoStandbyConfirmedIsUnknownWhateverTheSessionHasSet(@TempDir Path folder) throws Exception {
        try (Postgres alone = new Postgres(
                        folder,
                        "synchronous_standby_names=away",
                        "synchronous_commit=off",
                        "client_min_messages=error");
                Store store = RegistryServer.storeAt(alone.url("unconfirmed"))) {
            assertThatThrownBy(() -> store.compareAndSet("node-1", null, "a")).hasMessageContaining("not confirmed");
            assertThatThrownBy(() -> store.compareAndSet("node-1", "a", "b")).hasMessageContaining("not confirmed");

            assertThat(store.read("node-1")).isEqualTo("b");
            assertThat(alone.sql("SELECT pid FROM pg_stat_activity WHERE wait_event = 'SyncRep'"))
                    .isEmpty();
        }
    }

    @Test
    void aStandbyIsRefused(@TempDir Path folder) throws Exception {
        try (Postgres standby = new Postgres(folder)) {
            boxAt(standby.url("standby")).open().close();
            standby.demote();

            assertThatThrownBy(boxAt(standby.url("standby"))::open).hasMessageContaining("read-only replica");
        }
    }

    @Test
    void aConnectionThatWasEndedWhileIdleFailsNoCall() throws StoreException {
        try (Store store = RegistryServer.storeAt(database.url("idle") + "&ApplicationName=idle")) {
            store.compareAndSet("node-1", null, "a");

            assertThat(
                            database.sql(
                                    "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE application_name = 'idle'"))
                    .containsExactly("t");
            assertThat(store.compareAndSet("node-1", "a", "b")).isTrue();
        }
    }

    @Test
    void aPasswordComesFromTheEnvironment() throws StoreException {
        database.sql("CREATE USER env PASSWORD '" + System.getenv("PATH") + "'");

        try (Store store = RegistryServer.storeAt(database.jdbcUrl(database.port(), "env") + "&password-env=PATH")) {
            assertThat(store.clockMillis()).isPositive();
        }
    }
}
