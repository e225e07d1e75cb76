package io.mintmark.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.MySql;
import io.mintmark.testkit.RegistryServer;
import io.mintmark.testkit.SqlServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class MariaDbIT extends SqlStoreContract {
    @Override
    SqlServer start(Path folder) {
        return MySql.mariaDb(folder);
    }

    @Override
    void createUser(String name) {
        database.sql(
                "CREATE USER " + name + " IDENTIFIED BY '" + PASSWORD + "'", "GRANT SHOW VIEW ON shop.* TO " + name);
    }

    @Override
    void changePassword(String user, String password) {
        String connections = "SELECT id FROM information_schema.processlist WHERE user = '" + user + "'";
        database.sql("ALTER USER " + user + " IDENTIFIED BY '" + password + "'");
        database.sql(connections).forEach(id -> database.sql("KILL " + id));
        Await.until(
                "its connections have ended", () -> database.sql(connections).isEmpty());
    }

    @Test
    void aUserAtItsLimitOfConnectionsMayTryAgain() throws StoreException {
        createUser("limited");
        database.sql("ALTER USER limited WITH MAX_USER_CONNECTIONS 1");
        String url = database.jdbcUrl(database.port(), "limited") + "&password=s3cret%26100%25";
        try (Store first = RegistryServer.storeAt(url);
                Store second = RegistryServer.storeAt(url)) {
            first.clockMillis();
            StoreException failure = catchThrowableOfType(StoreException.class, second::clockMillis);
            assertThat(failure).hasMessageContaining("max_user_connections");
            assertThat(failure.isPermanent()).isFalse();
        }
    }

    @Test
    void settingsThatLoseWritesInAPowerCutAreNamed() throws StoreException {
        try (Store store = open("durable")) {
            database.sql("SET GLOBAL sync_binlog = 0", "SET GLOBAL innodb_flush_log_at_trx_commit = 2");
            assertThat(store.durabilityFault()).endsWith("set innodb_flush_log_at_trx_commit=1 and sync_binlog=1");
            database.sql("SET GLOBAL sync_binlog = 1", "SET GLOBAL innodb_flush_log_at_trx_commit = 1");
            assertThat(store.durabilityFault()).isNull();
        }
    }

    @Test
    void aDemotedPrimaryIsRefusedEvenToAUserWhoCouldWriteToIt() throws StoreException {
        try (Store store = open("demoted")) {
            store.compareAndSet("node-1", null, "a");
            database.sql("SET GLOBAL read_only = ON");

            assertThatThrownBy(() -> store.compareAndSet("node-1", "a", "b")).hasMessageContaining("read-only replica");
        } finally {
            database.sql("SET GLOBAL read_only = OFF");
        }
    }
}
