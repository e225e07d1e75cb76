package io.mintmark.client;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One try to get IDs over one connection or, with a count of 0, a probe. The box at the other end gives its status
 * first, unless it did so lately. One thread may begin the attempt and another finish it.
 */
final class Attempt {
    final Server server;
    final Connection connection;
    final int count;
    final long deadlineNanos;

    /** The server's count of prompt answers, when this attempt last knew it. The pool's lock guards it. */
    long promptAnswers;

    private final ServerPool pool;
    private final Thread owner = Thread.currentThread();
    private @Nullable BoxStatus status;
    private final boolean kept;
    private boolean sent;
    private volatile long @Nullable [] ids;
    private volatile boolean done;

    /** With a status, no other is asked for before the IDs. */
    Attempt(
            ServerPool pool,
            Server server,
            Connection connection,
            @Nullable BoxStatus status,
            int count,
            long deadlineNanos) {
        this.pool = pool;
        this.server = server;
        this.connection = connection;
        this.status = status;
        this.kept = connection.isOpen();
        this.count = count;
        this.deadlineNanos = deadlineNanos;
        this.promptAnswers = server.promptAnswers;
    }

    /** Does the work on this thread, if it needs no connecting, but waits no longer than until then. */
    void begin(long untilNanos) {
        if (status != null && kept) {
            run(untilNanos);
        }
    }

    /** Does all that is left, and wakes the thread that made the attempt. */
    void finish() {
        try {
            run(deadlineNanos);
        } finally {
            done = true;
            LockSupport.unpark(owner);
        }
    }

    boolean isDone() {
        return done;
    }

    /** Null until it is done, and if it failed. */
    long @Nullable [] ids() {
        return ids;
    }

    void fail(ServerException failure) {
        done = true;
        pool.failed(this, failure);
    }

    private void run(long untilNanos) {
        try {
            if (exchange(untilNanos)) {
                done = true;
            }
        } catch (ServerException e) {
            fail(e);
        } catch (IOException e) {
            if (e instanceof SocketTimeoutException || System.nanoTime() - deadlineNanos >= 0) {
                fail(new ServerException(ServerException.Kind.FAILED, "no answer in time", e));
            } else if (kept && connection.wasStale()) {
                fail(new ServerException(ServerException.Kind.HUNG_UP, "it closed the connection", e));
            } else {
                fail(ServerException.causedBy(e));
            }
        } catch (RuntimeException | Error e) {
            pool.crashed(this, e);
        }
    }

    /** Returns false if the answer is still to come. */
    private boolean exchange(long untilNanos) throws IOException, ServerException {
        BoxStatus box = status == null ? checkStatus() : status;
        if (count == 0) {
            pool.probed(this);
            return true;
        }
        if (!sent) {
            BoxApi.askForIds(connection, count, requireNonNull(box.identity()), deadlineNanos);
            sent = true;
        }
        Response response = untilNanos == deadlineNanos ? connection.await(untilNanos) : connection.poll(untilNanos);
        if (response == null) {
            return false;
        }
        long[] answer = BoxApi.ids(response, count);
        if (connection.isOpen() && connection.status == null) {
            box = checkStatus(); // The status came over a connection that was closed, so this may be another box.
        }
        pool.served(this, box, answer);
        ids = answer;
        return true;
    }

    private BoxStatus checkStatus() throws IOException, ServerException {
        BoxStatus heard = BoxApi.status(connection, deadlineNanos);
        pool.check(this, heard);
        connection.status = heard.keptConnection() ? heard : null;
        return heard;
    }
}
