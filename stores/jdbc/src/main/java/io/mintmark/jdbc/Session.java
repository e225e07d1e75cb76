package io.mintmark.jdbc;

import io.mintmark.internal.net.IdleTimer;
import io.mintmark.store.StoreException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/**
 * One connection, on which each statement commits by itself. So no row stays locked while a box is paused, and no
 * write waits for somebody else's commit.
 */
final class Session implements AutoCloseable {
    // A statement is cancelled first: if it were only abandoned, it would keep its server process and its row lock.
    private static final int STATEMENT_SECONDS = 2;
    private static final int NETWORK_MILLIS = 4000;
    private static final int IDLE_CHECK_MILLIS = 250;

    /** Reads a result. */
    interface Rows<T> {
        T read(ResultSet rows) throws SQLException;
    }

    final Dialect dialect;
    private final Connection connection;
    private final IdleTimer idle = new IdleTimer();

    /** Takes over the connection, and closes it if it will not do. */
    static Session on(Connection connection, Database.Check check) throws SQLException, StoreException {
        try {
            Session session = new Session(connection, Dialect.of(connection));
            connection.setNetworkTimeout(Runnable::run, NETWORK_MILLIS);
            connection.setAutoCommit(true);
            if (session.isReadOnly()) {
                throw StoreException.permanent(
                        "the database is a read-only replica, which may lag behind; connect to the primary");
            }
            check.accept(session);
            return session;
        } catch (SQLException | StoreException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private Session(Connection connection, Dialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
    }

    /** False if the connection broke while it was idle, or its server was demoted. */
    boolean isUsable() {
        try {
            if (!idle.useAfterLongIdle()) {
                return !isReadOnly();
            }
            // Closing it unchecked would not do: a pool would hand the same connection out again.
            connection.setNetworkTimeout(Runnable::run, IDLE_CHECK_MILLIS);
            boolean readOnly = isReadOnly();
            connection.setNetworkTimeout(Runnable::run, NETWORK_MILLIS);
            return !readOnly;
        } catch (SQLException broken) {
            return false;
        }
    }

    /** It may hold a password. */
    @Nullable
    String url() throws SQLException {
        return connection.getMetaData().getURL();
    }

    <T> T query(String sql, Rows<T> reader, String... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(sql, parameters);
                ResultSet rows = statement.executeQuery()) {
            return reader.read(rows);
        }
    }

    /** Returns whether a row was written. */
    boolean write(String sql, String... parameters) throws SQLException, StoreException {
        try (PreparedStatement statement = prepare(sql, parameters)) {
            boolean written = statement.execute() ? statement.getResultSet().next() : statement.getUpdateCount() == 1;
            SQLWarning warning = statement.getWarnings();
            // PostgreSQL reports a commit that its synchronous standby has not confirmed as a success with a warning.
            if (written && warning != null && dialect == Dialect.POSTGRESQL) {
                throw StoreException.temporary("the commit is not confirmed: " + warning.getMessage());
            }
            return written;
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException broken) {
            // Nothing is lost: every statement has committed or failed by itself.
        }
    }

    private boolean isReadOnly() throws SQLException {
        return query(dialect.readOnlyQuery, rows -> rows.next() && rows.getBoolean(1));
    }

    private PreparedStatement prepare(String sql, String... parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        statement.setQueryTimeout(STATEMENT_SECONDS);
        for (int i = 0; i < parameters.length; i++) {
            statement.setString(i + 1, parameters[i]);
        }
        return statement;
    }
}
