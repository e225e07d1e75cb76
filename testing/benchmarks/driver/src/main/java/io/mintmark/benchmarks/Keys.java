package io.mintmark.benchmarks;

import com.fasterxml.uuid.Generators;
import io.mintmark.Mintmark;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.Postgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;

/** What the kind of primary key does to inserts into PostgreSQL. */
final class Keys {
    private static final int WARM_UPS = 2;
    private static final int ROWS = 2_000_000;
    private static final int ROWS_PER_TRANSACTION = 1000;

    private Keys() {}

    static void throughFrameworks(Scoreboard board, Servers servers, int transactions) throws IOException {
        Child application = servers.application(
                "inserts",
                "io.mintmark.inserts.Inserts",
                "" + (WARM_UPS + board.rounds),
                "" + transactions,
                "--spring.datasource.url=" + servers.postgres().jdbcUrl());
        application.handle().onExit().join();
        if (application.exitStatus() != 0) {
            throw new IllegalStateException(application.output());
        }
        application
                .output()
                .lines()
                .filter(line -> line.startsWith("rate\t"))
                .map(line -> line.split("\t", -1))
                .filter(cells -> Integer.parseInt(cells[1]) >= WARM_UPS)
                .forEach(cells -> board.score(cells[2], Double.parseDouble(cells[3]) / 1e3, "thousand rows/s"));
        for (String peer : List.of("IDENTITY", "a pooled sequence", "@Tsid")) {
            board.compare("Hibernate, @MintmarkId", "Hibernate, " + peer);
        }
        for (String framework : List.of("Spring Data JDBC", "MyBatis")) {
            board.compare(framework + ", @MintmarkId", framework + ", a sequence");
        }
    }

    /** Each index outgrows the shared buffers. */
    static void inALargeIndex(Scoreboard board, Servers servers) throws Exception {
        Postgres database = servers.postgres("shared_buffers=16MB");
        try (Mintmark ids = Mintmark.builder()
                .registry("file:" + servers.folder.resolve("registry"))
                .open()) {
            board.play(0, () -> {
                insert("Mintmark", "bigint", ids::nextId, database, board);
                insert("UUIDv7", "uuid", Generators.timeBasedEpochGenerator()::generate, database, board);
                insert("UUIDv4", "uuid", UUID::randomUUID, database, board);
            });
        }
        for (String uuid : List.of("UUIDv7", "UUIDv4")) {
            board.compare("Mintmark", uuid);
            board.compare("Mintmark's index", uuid + "'s index");
        }
    }

    private static void insert(String name, String type, Supplier<Object> keys, Postgres database, Scoreboard board)
            throws SQLException {
        database.sql(
                "DROP TABLE IF EXISTS orders",
                "CREATE TABLE orders (id " + type + " PRIMARY KEY, item text)",
                "CHECKPOINT");
        try (Connection connection = DriverManager.getConnection(database.jdbcUrl() + "&reWriteBatchedInserts=true");
                PreparedStatement insert = connection.prepareStatement("INSERT INTO orders VALUES (?, ?)")) {
            connection.setAutoCommit(false);
            long startNanos = System.nanoTime();
            for (int row = 1; row <= ROWS; row++) {
                insert.setObject(1, keys.get());
                insert.setString(2, "a box of tea");
                insert.addBatch();
                if (row % ROWS_PER_TRANSACTION == 0) {
                    insert.executeBatch();
                    connection.commit();
                }
            }
            board.score(name, ROWS / 1e3 / Load.secondsSince(startNanos), "thousand rows/s");
        }
        board.score(
                name + "'s index",
                Double.parseDouble(database.sql("SELECT pg_relation_size('orders_pkey')")
                                .get(0))
                        / (1 << 20),
                "MB");
    }
}
