package io.mintmark.jdbc;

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
