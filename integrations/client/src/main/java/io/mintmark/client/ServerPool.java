package io.mintmark.client;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.IdUnavailableException;
import io.mintmark.Refusal;
import io.mintmark.client.ServerException.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Which server is asked next, and over which connection. A server is in service from a status that is ready and passes
 * the fleet check, until a request fails or is slow. Then its connections are dropped, since they may all lead to one
 * bad box among several, and it is probed over new ones.
 *
 * <p>No step relies on another to be scheduled: {@link #maintain} finds what is due from the state alone. So work that
 * is cut short by an error is only late.
 */
final class ServerPool {
    private static final long PROBE_INTERVAL_NANOS = MILLISECONDS.toNanos(200);
    private static final long UNANSWERED_PROBE_INTERVAL_NANOS = SECONDS.toNanos(1);
    private static final long PROBE_TIMEOUT_NANOS = SECONDS.toNanos(5);

    // Boxes in service are asked again too, since a live copy of a registry shows only over time.
    private static final long STATUS_LIFE_NANOS = SECONDS.toNanos(5);
    private static final long FIRST_STATUS_TIMEOUT_NANOS = SECONDS.toNanos(1);
    private static final long OTHER_STATUS_TIMEOUT_NANOS = MILLISECONDS.toNanos(250);

    private final List<Server> servers;
    private final Background background;
    private final Duration timeout;
    private final long hedgeAfterNanos;
    private final FleetCheck fleet = new FleetCheck();
    private final List<Attempt> running = new ArrayList<>();
    private final ServerException tooSlow = new ServerException(Kind.SLOW, "no answer in time", null);
    private int turn;
    private boolean open;

    ServerPool(List<Server> servers, Background background, Duration timeout, Duration hedgeAfter) {
        this.servers = servers;
        this.background = background;
        this.timeout = timeout;
        this.hedgeAfterNanos = hedgeAfter.toNanos();
    }

    /** Hears from the boxes that answer promptly, and throws if what they say rules the fleet out. */
    synchronized void open() {
        servers.forEach(server -> probe(server, System.nanoTime()));
        await(() -> running.isEmpty() || servers.stream().anyMatch(s -> s.inService), FIRST_STATUS_TIMEOUT_NANOS);
        await(running::isEmpty, OTHER_STATUS_TIMEOUT_NANOS);
        for (Server server : servers) {
            ServerException failure = server.failure;
            if (failure != null && (failure.kind == Kind.CONFLICT || failure.kind == Kind.UNAUTHORIZED)) {
                throw new IllegalStateException(server.url + ": " + failure.getMessage(), failure);
            }
        }
        open = true;
    }

    /**
     * Prefers a local server in service, then a fallback in service, and then tries the others in the same order.
     * Returns null if each of them was tried too often of late.
     */
    synchronized @Nullable Attempt choose(int count) {
        Attempt attempt = null;
        for (int rank = 0; rank < 4 && attempt == null; rank++) {
            for (int i = 0; i < servers.size() && attempt == null; i++) {
                turn = (turn + 1) % servers.size();
                Server server = servers.get(turn);
                if (rank == (server.inService ? 0 : 2) + (server.local ? 0 : 1)) {
                    attempt = attempt(server, count, timeout.toNanos());
                }
            }
        }
        return attempt;
    }

    /** Lets another thread do what is left of the attempt. */
    void finishLater(Attempt attempt) {
        try {
            background.execute(attempt::finish);
        } catch (RuntimeException | Error e) {
            crashed(attempt, e);
        }
    }

    /** Puts the server in service, or throws if the box that gave this status is not to be used. */
    synchronized void check(Attempt attempt, BoxStatus status) throws ServerException {
        Server server = attempt.server;
        if (status.identity() != null) {
            admit(server, status, attempt.connection.status);
        }
        if (status.notReady() != null) {
            throw status.notReady();
        }
        if (isInDoubt(server, status, attempt.connection.status)) {
            throw new ServerException(
                    Kind.IN_DOUBT, "its registry is in another era than that of the boxes in service", null);
        }
        server.status = status;
        server.inService = true;
        if (isPrompt(attempt)) {
            attempt.promptAnswers = ++server.promptAnswers;
        }
    }

    synchronized void probed(Attempt attempt) {
        release(attempt);
    }

    /** Throws if the IDs must not be handed out. */
    synchronized void served(Attempt attempt, BoxStatus status, long[] ids) throws ServerException {
        Server server = attempt.server;
        server.checkForRepeats(ids);
        fleet.served(server.url, status);
        server.inService |= server.failure != null && server.failure.kind == Kind.SLOW && server.status != null;
        if (!attempt.connection.isOpen()) {
            server.allowAnotherConnection();
        }
        release(attempt);
        if (server.inService) {
            server.failure = null;
            if (server.logged != null) {
                server.logged = null;
                background.inform(server.url + " is back in service");
            }
        }
    }

    synchronized void slow(Attempt attempt) {
        if (attempt.server.inService && !attempt.isDone() && !isOvertaken(attempt)) {
            takeOut(attempt.server, tooSlow);
        }
    }

    synchronized void failed(Attempt attempt, ServerException failure) {
        attempt.connection.close();
        end(attempt);
        if (failure.kind == Kind.HUNG_UP) {
            attempt.server.closeIdle();
        } else if (failure.kind == Kind.CONFLICT || !isOvertaken(attempt)) {
            takeOut(attempt.server, failure);
        }
    }

    /** The attempt failed for a reason of this process, such as a full heap. */
    void crashed(Attempt attempt, Throwable cause) {
        background.survived(cause);
        attempt.connection.close();
        attempt.fail(ServerException.causedBy(cause));
    }

    /** Ends the attempts that are overdue, and starts the probes that are due. */
    synchronized void maintain() {
        long nowNanos = System.nanoTime();
        for (Attempt attempt : List.copyOf(running)) {
            if (nowNanos - attempt.deadlineNanos > 0) {
                attempt.connection.close();
                end(attempt);
            }
        }
        for (Server server : servers) {
            boolean unanswered = running.stream().anyMatch(other -> other.server == server && other.count == 0);
            long intervalNanos = unanswered ? UNANSWERED_PROBE_INTERVAL_NANOS : PROBE_INTERVAL_NANOS;
            if (!(server.inService && isFresh(server.status)) && nowNanos - server.probedNanos >= intervalNanos) {
                probe(server, nowNanos);
            }
        }
    }

    /** Each server's reason, under the first code that any of them gave. The first failure is the cause. */
    synchronized IdUnavailableException timedOut() {
        List<ServerException> failures = new ArrayList<>();
        StringJoiner reasons = new StringJoiner("; ", "no box served within " + timeout.toMillis() + "ms: ", "");
        for (Server server : servers) {
            ServerException failure = requireNonNullElse(server.failure, tooSlow);
            failures.add(failure);
            reasons.add(server.url + " (" + failure.getMessage() + ")");
        }
        Refusal.Reason reason = failures.stream()
                .map(failure -> failure.reason)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(Refusal.Reason.NO_LEASE);
        IdUnavailableException refusal = new IdUnavailableException(new Refusal(reason, reasons.toString()));
        refusal.initCause(failures.get(0));
        failures.subList(1, failures.size()).forEach(refusal::addSuppressed);
        return refusal;
    }

    synchronized void close() {
        open = false;
        running.forEach(attempt -> attempt.connection.close());
        running.clear();
        servers.forEach(Server::closeIdle);
    }

    private void probe(Server server, long nowNanos) {
        server.probedNanos = nowNanos;
        Attempt attempt = attempt(server, 0, PROBE_TIMEOUT_NANOS);
        if (attempt != null) {
            finishLater(attempt);
        }
    }

    private @Nullable Attempt attempt(Server server, int count, long timeoutNanos) {
        long nowNanos = System.nanoTime();
        Connection connection = background.isClosed() ? null : server.take(nowNanos);
        if (connection == null) {
            return null;
        }
        BoxStatus status = count == 0 ? null : knownStatus(server, connection);
        Attempt attempt = new Attempt(this, server, connection, status, count, nowNanos + timeoutNanos);
        running.add(attempt);
        return attempt;
    }

    /** The status that makes it needless to ask for one first. A server that keeps no connection has only its last. */
    private static @Nullable BoxStatus knownStatus(Server server, Connection connection) {
        BoxStatus last = server.status;
        if (!server.inService || last == null) {
            return null;
        }
        BoxStatus own = connection.isOpen() || last.keptConnection() ? connection.status : last;
        boolean valid = own != null
                && isFresh(own)
                && Objects.equals(own.identity(), last.identity())
                && !own.differsInEraFrom(last);
        return valid ? own : null;
    }

    /** {@code before} is the last status that came over the same connection. */
    private void admit(Server server, BoxStatus status, @Nullable BoxStatus before) throws ServerException {
        long nowNanos = status.heardNanos();
        try {
            fleet.admit(server.url, status);
        } finally {
            server.mixesBoxes |= before != null && (before.hasLiveCopy(status) || status.hasLiveCopy(before));
            takeOutLiveCopies(nowNanos);
        }
        // Where the connection does not decide the box, the original cannot be used without the copy.
        ServerException copy = fleet.liveCopyAt(server.url, nowNanos);
        server.mixesBoxes &= copy != null;
        if (copy != null && (server.mixesBoxes || !status.keptConnection())) {
            throw copy;
        }
    }

    private void takeOutLiveCopies(long nowNanos) {
        for (Server server : servers) {
            ServerException copy = server.status == null ? null : fleet.asLiveCopy(server.url, server.status, nowNanos);
            if (copy != null) {
                server.status = null;
                takeOut(server, copy);
            }
        }
    }

    /** After a failover the boxes in service soon report the new era too. Until they do, it may be that of a copy. */
    private boolean isInDoubt(Server server, BoxStatus status, @Nullable BoxStatus before) {
        BoxStatus last = server.status;
        if (last != null
                && last.differsInEraFrom(status)
                && (before == null || before.differsInEraFrom(last))
                && fleet.isWithinReach(server.url, last, status.heardNanos())) {
            return true;
        }
        return !server.inService
                && servers.stream()
                        .anyMatch(other ->
                                other.inService && other.status != null && other.status.differsInEraFrom(status));
    }

    /** A slow connection is kept only while no other has proved better, as when every box is far away. */
    private void release(Attempt attempt) {
        Server server = attempt.server;
        boolean prompt = isPrompt(attempt);
        if (end(attempt) && server.inService && attempt.connection.isOpen() && (prompt || !isOvertaken(attempt))) {
            server.keep(attempt.connection);
        } else {
            attempt.connection.close();
        }
        server.promptAnswers += prompt ? 1 : 0;
    }

    private void takeOut(Server server, ServerException failure) {
        server.inService = false;
        server.failure = failure;
        server.closeIdle();
        boolean expected = failure.kind == Kind.SLOW || failure.kind == Kind.IN_DOUBT;
        boolean news = failure.kind == Kind.CONFLICT ? server.logged != Kind.CONFLICT : server.logged == null;
        if (open && news && !expected) {
            server.logged = failure.kind;
            background.warn(server.url + " is out of service: " + failure.getMessage());
        }
    }

    /** Returns whether it was still running. */
    private boolean end(Attempt attempt) {
        if (!open) {
            notifyAll();
        }
        return running.remove(attempt);
    }

    private boolean isPrompt(Attempt attempt) {
        return attempt.connection.nanosSinceRequest() <= hedgeAfterNanos;
    }

    /** Whether another connection has worked meanwhile, so that this one says nothing about the server. */
    private static boolean isOvertaken(Attempt attempt) {
        return attempt.promptAnswers != attempt.server.promptAnswers;
    }

    private static boolean isFresh(@Nullable BoxStatus status) {
        return status != null && System.nanoTime() - status.heardNanos() < STATUS_LIFE_NANOS;
    }

    private void await(BooleanSupplier condition, long timeoutNanos) {
        long deadlineNanos = System.nanoTime() + timeoutNanos;
        try {
            while (!condition.getAsBoolean() && deadlineNanos - System.nanoTime() > 0) {
                NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt(); // The boxes are compared when they answer.
        }
    }
}
