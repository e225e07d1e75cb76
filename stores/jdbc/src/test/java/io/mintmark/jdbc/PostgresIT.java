package io.mintmark.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.Postgres;
import io.mintmark.testkit.RegistryServer;
import io.mintmark.testkit.SelfSigned;
import io.mintmark.testkit.SqlServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresIT extends SqlStoreContract {
    @Override
    SqlServer start(Path folder) throws IOException {
        return new Postgres(folder);
    }

    @Override
    void createUser(String name) {
        database.sql("CREATE USER " + name + " PASSWORD '" + PASSWORD + "'");
    }

    @Override
    void changePassword(String user, String password) {
        database.sql(
                "ALTER USER " + user + " PASSWORD '" + password + "'",
                "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE usename = '" + user + "'");
    }

    @Test
    void storesShareAConnectionThroughPgBouncer() throws Exception {
        int port = Ports.free();
        Child bouncer = ((Postgres) database).pgBouncer(port);
        try (bouncer;
                Store first = RegistryServer.storeAt(database.url(port, "bounced"));
                Store second = RegistryServer.storeAt(database.url(port, "bounced"))) {
            try (Connection other = DriverManager.getConnection(database.jdbcUrl(port, "root"));
                    Statement statement = other.createStatement()) {
                statement.execute("PREPARE \"S_2\" AS SELECT 1"); // As another client's driver leaves it.
            }
            String era = first.era("");
            first.compareAndSet("node-1", null, "0");
            // The driver would name a statement on the server at its fifth use.
            for (int i = 0; i < 20; i++) {
                Store store = i % 2 == 0 ? first : second;
                assertThat(store.compareAndSet("node-1", "" + i, "" + (i + 1))).isTrue();
                assertThat(store.era(era)).isEqualTo(era);
            }
        }
    }

    @Test
    void aNewClientCertificateIsUsed(@TempDir Path folder) throws Exception {
        try (Postgres secure = new Postgres(folder);
                Store store = RegistryServer.storeAt(secure.jdbcUrl(secure.port(), "ids")
                        + "&sslmode=require&sslpassword=x&sslkey=" + folder.resolve("client.p12"))) {
            secure.sql("CREATE USER ids");
            for (String name : List.of("first", "second")) {
                secure.requireCertificate(
                        "ids", SelfSigned.make(folder, name, "-subj", "/CN=ids").cert());
                assertThatThrownBy(store::clockMillis).isInstanceOf(StoreException.class);
                String export =
                        "openssl pkcs12 -export -name user -passout pass:x -out client.p12 -in %s.crt -inkey %s.key";
                Child.run(folder, export.formatted(name, name).split(" "));
                assertThat(store.clockMillis()).isPositive();
            }
        }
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
