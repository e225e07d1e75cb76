package io.mintmark.jdbc;

import io.mintmark.store.Deadline;
import io.mintmark.store.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Keeps one connection between calls, so that a busy pool cannot hold up a renewal, and replaces it when it fails. */
final class Database {
    private static final Duration DEADLINE = Duration.ofSeconds(5);

    /** Opens a connection. */
    interface Connector {
        Connection connect() throws SQLException, StoreException;
    }

    /** Refuses a new connection that will not do. */
    interface Check {
        void accept(Session session) throws SQLException, StoreException;
    }

    /** Statements that belong to one call. */
    interface Work<T> {
        T run(Session session) throws SQLException, StoreException;
    }

    private final Connector connector;
    private final Check check;
    // A call takes the session out, so one that outlives its deadline never shares it with the next.
    private final AtomicReference<Session> idle = new AtomicReference<>();
    private volatile boolean closed;

    Database(Connector connector, Check check) {
        this.check = check;
        this.connector = connector;
    }

    <T> T call(Work<T> work) throws StoreException {
        return Deadline.within(DEADLINE, () -> {
            try {
                Session session = take();
                try {
                    return work.run(session);
                } finally {
                    keep(session);
                }
            } catch (SQLException e) {
                throw Failure.explain(e);
            }
        });
    }

    void close() {
        closed = true;
        discard(idle.getAndSet(null));
    }

    private Session take() throws SQLException, StoreException {
        Session kept = idle.getAndSet(null);
        if (kept != null && kept.isUsable()) {
            return kept;
        }
        discard(kept);
        return Session.on(connector.connect(), check);
    }

    private void keep(Session session) {
        discard(idle.getAndSet(session));
        if (closed) {
            close();
        }
    }

    private static void discard(@Nullable Session session) {
        if (session != null) {
            session.close();
        }
    }
}
