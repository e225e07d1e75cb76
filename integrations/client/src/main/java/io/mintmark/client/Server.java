package io.mintmark.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** What the pool knows of one URL, and its idle connections. The pool's lock guards it. */
final class Server {
    private static final int MAX_IDLE_CONNECTIONS = 4;

    // New connections come in a short burst, to get past a bad box, and then slowly, in case all are bad.
    private static final int CONNECT_BURST = 10;
    private static final long CONNECT_INTERVAL_NANOS = MILLISECONDS.toNanos(100);

    // So that the name is looked up again, and new boxes get their share.
    private static final long CONNECTION_LIFE_NANOS = SECONDS.toNanos(60);

    final Endpoint endpoint;
    final String url;
    final boolean local;
    boolean inService;

    /** The last status that was ready and passed the fleet check. */
    @Nullable
    BoxStatus status;

    /** The last failure since it gave IDs. */
    @Nullable
    ServerException failure;

    /** The kind of failure that the log last heard of, until it gives IDs again. */
    ServerException.@Nullable Kind logged;

    /** Counts good answers that came in time. If it rises during a request, another connection works. */
    long promptAnswers;

    /** Whether a live copy took the place of the original on one connection, as behind an HTTP proxy. */
    boolean mixesBoxes;

    long probedNanos;

    private final Deque<Connection> idle = new ArrayDeque<>();
    private long nextConnectNanos = System.nanoTime() - CONNECT_BURST * CONNECT_INTERVAL_NANOS;
    private long[] lastIds = {};

    Server(Endpoint endpoint, boolean local) {
        this.endpoint = endpoint;
        this.url = endpoint.toString();
        this.local = local;
    }

    /** Returns an idle connection, else one that is yet to connect, or null if there were too many of those lately. */
    @Nullable
    Connection take(long nowNanos) {
        while (!idle.isEmpty()) {
            Connection connection = idle.removeFirst();
            if (nowNanos - connection.createdNanos < CONNECTION_LIFE_NANOS) {
                return connection;
            }
            connection.close();
        }
        long creditNanos = nowNanos - nextConnectNanos;
        if (creditNanos < 0) {
            return null;
        }
        nextConnectNanos =
                nowNanos - Math.min(creditNanos, (CONNECT_BURST - 1) * CONNECT_INTERVAL_NANOS) + CONNECT_INTERVAL_NANOS;
        return new Connection(endpoint);
    }

    /** A server that gives IDs and then closes the connection must not be slowed down for it. */
    void allowAnotherConnection() {
        nextConnectNanos -= CONNECT_INTERVAL_NANOS;
    }

    void keep(Connection connection) {
        idle.addFirst(connection);
        if (idle.size() > MAX_IDLE_CONNECTIONS) {
            idle.removeLast().close();
        }
    }

    void closeIdle() {
        while (!idle.isEmpty()) {
            idle.removeFirst().close();
        }
    }

    /** Throws if these ascending IDs repeat one of the last answer, as a cache on the way would. */
    void checkForRepeats(long[] ids) throws ServerException {
        for (int i = 0; i < ids.length && lastIds.length > 0 && ids[i] <= lastIds[lastIds.length - 1]; i++) {
            if (Arrays.binarySearch(lastIds, ids[i]) >= 0) {
                throw new ServerException("its answer repeats an ID of the answer before");
            }
        }
        lastIds = ids;
    }
}
