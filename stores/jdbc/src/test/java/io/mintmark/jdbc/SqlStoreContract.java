package io.mintmark.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.alibaba.druid.pool.DruidDataSource;
import com.zaxxer.hikari.HikariDataSource;
import io.mintmark.Mintmark;
import io.mintmark.RegistryException;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.LibraryBox;
import io.mintmark.testkit.RegistryServer;
import io.mintmark.testkit.ServerStoreContract;
import io.mintmark.testkit.SqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What holds on every database. */
abstract class SqlStoreContract extends ServerStoreContract {
    static final String PASSWORD = "s3cret&100%";

    @AutoClose
    SqlServer database;

    abstract SqlServer start(Path folder) throws IOException;

    /** Creates a user with {@link #PASSWORD} who may connect and do nothing else. */
    abstract void createUser(String name);

    /** Also ends the user's connections, so that the old password is of no more use. */
    abstract void changePassword(String user, String password);

    @BeforeAll
    void startDatabase(@TempDir Path folder) throws IOException {
        database = start(folder);
    }

    @Override
    protected RegistryServer server() {
        return database;
    }

    @Test
    void theStatementsPrintedForAUserWithoutRightsAreAllThatItNeeds(@TempDir Path folder) throws IOException {
        createUser("humble");
        Path password = Files.writeString(folder.resolve("password"), "\uFEFF" + PASSWORD + "\r\n");
        Mintmark.Builder box = boxAt(database.jdbcUrl(database.port(), "humble") + "&password-file=" + password);

        String message =
                catchThrowableOfType(RegistryException.class, box::open).getMessage();
        database.sql(message.substring(message.indexOf("CREATE TABLE IF"))
                .replace("<this user>", "humble")
                .split(";"));

        try (Mintmark ids = box.open()) {
            assertThat(ids.nextId()).isPositive();
        }
        assertThat(database.sql("SELECT content FROM mintmark_registry")).anyMatch(row -> row.contains("holder= "));
    }

    @Test
    void aNamedSchemaIsCreatedByTheFirstWrite() throws StoreException {
        try (Store store = open("fresh.registry")) {
            assertThat(store.list()).isEmpty();
            assertThat(database.sql("SELECT schema_name FROM information_schema.schemata"))
                    .doesNotContain("fresh");

            assertThat(store.compareAndSet("node-1", null, "a")).isTrue();
            assertThat(store.era("")).isNotEmpty();
        }
        assertThat(database.sql("SELECT content FROM fresh.registry")).contains("a");
    }

    @Test
    void theStatementsPrintedForANamedSchemaAreAllThatItsUserNeeds() {
        createUser("guest");
        Mintmark.Builder box =
                boxAt(database.jdbcUrl(database.port(), "guest") + "&password=s3cret%26100%25&table=granted.registry");

        String message =
                catchThrowableOfType(RegistryException.class, box::open).getMessage();
        database.sql(message.substring(message.indexOf("CREATE SCHEMA IF"))
                .replace("<this user>", "guest")
                .split(";"));

        try (Mintmark ids = box.open()) {
            assertThat(ids.nextId()).isPositive();
        }
    }

    @Test
    void aWrongPasswordStopsTheBoxAndIsNotShown() {
        createUser("forgetful");

        assertThatThrownBy(boxAt(database.jdbcUrl(database.port(), "forgetful") + "&password=wr0ng")::open)
                .isInstanceOf(RegistryException.class)
                .hasMessageContainingAll("forgetful", "password=***")
                .hasMessageNotContainingAny("wr0ng", "gave up");
    }

    @Test
    void aPoolThatIsFullAndDoesNotCommitNeitherStallsNorUndoesAWrite() throws Exception {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(database.jdbcUrl());
            pool.setMaximumPoolSize(2);
            pool.setAutoCommit(false);
            pool.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
            try (Store store = JdbcStore.of(pool, "pooled")) {
                store.compareAndSet("node-1", null, "a");
                try (Connection last = pool.getConnection()) {
                    assertThat(store.compareAndSet("node-1", "a", "b")).isTrue();
                    last.rollback();
                }
            }
            assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
        }
        assertThat(database.sql("SELECT content FROM pooled")).containsExactly("b");
    }

    @Test
    void aStoreOnADataSourceSaysWhereItIsOnceConnected() throws StoreException {
        try (HikariDataSource pool = new HikariDataSource();
                Store store = JdbcStore.of(pool, "located");
                Store qualified = JdbcStore.of(pool, "other.located")) {
            pool.setJdbcUrl(database.jdbcUrl());
            assertThat(store).hasToString("table located");

            store.clockMillis();
            qualified.clockMillis();

            String host = " at 127.0.0.1:" + database.port();
            assertThat(store.toString())
                    .isIn(
                            "table located in schema public of database postgres" + host,
                            "table located in database shop" + host);
            assertThat(qualified.toString())
                    .isIn(
                            "table located in schema other of database postgres" + host,
                            "table located in database other" + host);
        }
    }

    @Test
    void lookingCreatesNoTableAndADroppedOneIsAnEmptyStore() throws StoreException {
        String tables = "SELECT table_name FROM information_schema.tables WHERE table_name = 'dropped'";
        try (Store store = open("dropped")) {
            store.list();
            assertThat(database.sql(tables)).isEmpty();

            store.compareAndSet("node-1", null, "a");
            database.sql("DROP TABLE dropped");

            assertThat(store.compareAndSet("node-1", "a", "b")).isFalse();
            assertThat(store.compareAndSet("node-1", null, "c")).isTrue();
        }
    }

    @Test
    void aRowThatSomebodyHasLockedEndsTheCall() throws Exception {
        try (Store store = open("locked");
                Connection other = DriverManager.getConnection(database.jdbcUrl());
                Statement statement = other.createStatement()) {
            store.compareAndSet("node-1", null, "a");
            other.setAutoCommit(false);
            statement.execute("SELECT * FROM locked FOR UPDATE");

            assertThatThrownBy(() -> store.compareAndSet("node-1", "a", "b")).isInstanceOf(StoreException.class);

            other.rollback();
            assertThat(store.compareAndSet("node-1", "a", "c")).isTrue();
        }
    }

    @Test
    void aNewPasswordFileIsUsedAndABadOneDoesNoLastingHarm(@TempDir Path folder) throws Exception {
        createUser("rotating");
        Path file = Files.writeString(folder.resolve("password"), PASSWORD);
        String url = database.jdbcUrl(database.port(), "rotating") + "&password-file=" + file;
        try (Store store = RegistryServer.storeAt(url)) {
            store.clockMillis();
            Files.delete(file);
            store.clockMillis();
            changePassword("rotating", "second-secret");
            assertThatThrownBy(store::clockMillis).hasMessageStartingWith("cannot read " + file);
            Files.writeString(file, "second-sec");
            assertThatThrownBy(store::clockMillis)
                    .hasMessageMatching(".*(authentication failed|Access denied).*")
                    .hasCauseInstanceOf(SQLException.class);
            Files.writeString(file, "second-secret");
            assertThat(store.clockMillis()).isPositive();
        }
    }

    @Test
    void eachAddressOfANameIsTried(@TempDir Path folder) throws IOException {
        LibraryBox.mintsAtSecondAddress(
                folder, "db.test", database.port(), database.url("named").replace("127.0.0.1", "db.test"));
    }

    @Test
    void druidsWallFilterAllowsEveryStatement() throws Exception {
        try (DruidDataSource pool = new DruidDataSource();
                Store store = JdbcStore.of(pool, "walled")) {
            pool.setUrl(database.jdbcUrl());
            pool.setFilters("wall");
            assertThat(store.compareAndSet("node-1", null, "a")).isTrue();
            assertThat(store.compareAndSet("node-1", null, "b")).isFalse();
            assertThat(store.compareAndSet("node-1", "a", "c")).isTrue();
            assertThat(store.compareAndSet("node-1", "a", "d")).isFalse();
            assertThat(store.read("node-1")).isEqualTo("c");
            assertThat(store.list()).hasSize(1);
            assertThat(store.clockMillis()).isPositive();
            try (Store direct = open("walled")) {
                assertThat(store.era("")).isEqualTo(direct.era(""));
                assertThat(store.durabilityFault()).isEqualTo(direct.durabilityFault());
            }
        }
    }
}
