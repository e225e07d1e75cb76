package io.mintmark.testkit;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A real database server, in which each registry is a table. */
public abstract class SqlServer implements RegistryServer {
    private final int port = Ports.free();
    final Path folder;
    private @Nullable Child process;

    SqlServer(Path folder) {
        this.folder = folder;
    }

    /** The URL of the database on this port, for this user. */
    public abstract String jdbcUrl(int port, String user);

    abstract List<String> command();

    abstract Path data();

    /** Dumps the database with its own tool. The result restores the dump over the running server. */
    public abstract Runnable dump();

    /** Copies the data folder. The result kills the server, puts the copy back, and starts it again. */
    public Runnable copyFolder() {
        Runnable putBack = requireNonNull(process).snapshot(data());
        return () -> {
            kill();
            putBack.run();
            restart();
        };
    }

    /** The URL of the database, for its administrator. */
    public String jdbcUrl() {
        return jdbcUrl(port, "root");
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public String url(int port, String name) {
        return jdbcUrl(port, "root") + "&table=" + name;
    }

    /** Runs statements as the administrator, and returns the first column of the last one's rows. */
    public List<String> sql(String... statements) {
        try (Connection connection = DriverManager.getConnection(jdbcUrl());
                Statement statement = connection.createStatement()) {
            for (String each : statements) {
                statement.execute(each);
            }
            List<String> column = new ArrayList<>();
            for (ResultSet rows = statement.getResultSet(); rows != null && rows.next(); ) {
                column.add(rows.getString(1));
            }
            return column;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void kill() {
        if (process != null) {
            process.close();
        }
    }

    @Override
    public final void restart() {
        Child started = Child.start(folder, command(), Map.of());
        process = started;
        Await.until("the database takes connections", () -> {
            try (Connection connection = DriverManager.getConnection(jdbcUrl())) {
                return connection.isValid(0);
            } catch (SQLException e) {
                if (!started.isAlive()) {
                    throw new AssertionError(started.output(), e);
                }
                return false;
            }
        });
    }

    @Override
    public void close() {
        kill();
    }
}
