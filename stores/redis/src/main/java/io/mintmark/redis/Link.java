package io.mintmark.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mintmark.internal.net.IdleTimer;
import io.mintmark.store.Deadline;
import io.mintmark.store.StoreException;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisSocketFactory;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.util.IOUtils;

/** Sends a command to a server, at most once and within a deadline. It keeps the connection that it used last. */
final class Link implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    /** An open connection. */
    record Session(HostAndPort address, Socket socket, Connection connection) {
        Reply send(Command command, String... arguments) {
            CommandArguments words = new CommandArguments(command).addObjects((Object[]) arguments);
            return new Reply(connection.executeCommand(words));
        }
    }

    /** What a server answered. */
    record Reply(@Nullable Object value) {
        @Nullable
        String textOrNull() {
            return value == null ? null : text();
        }

        String text() {
            return value instanceof byte[] bytes ? new String(bytes, UTF_8) : String.valueOf(value);
        }

        List<String> texts() {
            return value instanceof List<?> list
                    ? list.stream().map(each -> new Reply(each).text()).toList()
                    : List.of();
        }
    }

    /** Prepares or refuses a new connection, after the login. */
    interface SetUp {
        void run(Session session) throws StoreException;
    }

    private final RedisUrl.Login login;
    private final @Nullable Supplier<SSLContext> tls;
    private final SetUp setUp;
    private final IdleTimer idle = new IdleTimer();
    // A call takes the session out, so one that has outlived its deadline shares it with no other.
    private final AtomicReference<@Nullable Session> kept = new AtomicReference<>();
    private volatile boolean closed;

    Link(RedisUrl.Login login, @Nullable Supplier<SSLContext> tls, SetUp setUp) {
        this.login = login;
        this.tls = tls;
        this.setUp = setUp;
    }

    Reply call(HostAndPort address, Command command, String... arguments) throws StoreException {
        try {
            return Deadline.within(TIMEOUT, () -> send(address, command, arguments));
        } catch (StoreException e) {
            throw Failures.at(address, e);
        }
    }

    @Override
    public void close() {
        closed = true;
        drop(kept.getAndSet(null));
    }

    private Reply send(HostAndPort address, Command command, String... arguments) throws StoreException {
        Session session = kept.getAndSet(null);
        boolean stale = idle.useAfterLongIdle();
        try {
            if (session == null || stale || !session.address.equals(address)) {
                drop(session);
                session = connect(address);
                logIn(session);
                setUp.run(session);
            }
            Reply reply = session.send(command, arguments);
            session = kept.getAndSet(session);
            return reply;
        } catch (JedisException | IOException e) {
            throw Failures.of(e);
        } finally {
            drop(session);
            if (closed) {
                close();
            }
        }
    }

    private Session connect(HostAndPort address) throws IOException {
        Socket plain = new DefaultJedisSocketFactory(address).createSocket();
        try {
            Socket socket = tls == null ? plain : secure(plain, address, tls.get());
            return new Session(address, plain, new Connection(() -> socket));
        } catch (IOException | RuntimeException e) {
            plain.close();
            throw e;
        }
    }

    private static Socket secure(Socket plain, HostAndPort address, SSLContext context) throws IOException {
        SSLSocket socket =
                (SSLSocket) context.getSocketFactory().createSocket(plain, address.getHost(), address.getPort(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS"); // Checks the name in the certificate.
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }

    private void logIn(Session session) throws StoreException {
        String password = login.options().currentPassword();
        if (password == null) {
            return;
        }
        try {
            if (login.user().equals(RedisUrl.DEFAULT_USER)) {
                session.send(Command.AUTH, password);
            } else {
                session.send(Command.AUTH, login.user(), password);
            }
        } catch (JedisDataException e) {
            // A server that knows no AUTH repeats its arguments.
            throw Failures.of(
                    new JedisDataException(String.valueOf(e.getMessage()).replaceFirst(", with args.*", "")));
        }
    }

    private static void drop(@Nullable Session session) {
        if (session != null) {
            IOUtils.closeQuietly(session.socket);
        }
    }
}
