package io.mintmark.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.MySql;
import io.mintmark.testkit.SqlServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class MariaDbTest extends SqlStoreContract {
    @Override
    SqlServer start(Path folder) {
        return MySql.mariaDb(folder);
    }

    @Override
    void createUser(String name) {
        database.sql(
                "CREATE USER " + name + " IDENTIFIED BY '" + PASSWORD + "'", "GRANT SHOW VIEW ON shop.* TO " + name);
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
