package io.mintmark.client;

import static java.net.HttpURLConnection.HTTP_PROXY_AUTH;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP connection. One thread uses it at a time, and any may close it. The JDK's clients will not do: they let
 * nobody choose a connection, drop it, or pick its address, and behind a balancer the connection decides the box.
 */
final class Connection implements AutoCloseable {
    private static final int MAX_RESPONSE_BYTES = 1 << 20;

    final long createdNanos = System.nanoTime();

    /** What the box at the other end last said of itself, once the fleet check has passed it. */
    @Nullable
    BoxStatus status;

    private final Endpoint endpoint;
    private Endpoint.@Nullable Route route;
    private @Nullable Socket stream;
    private byte[] buffer = new byte[4096];
    private int length;
    private long sentNanos;
    private boolean reused;

    // This is the one under any TLS, since closing a TLS socket can block.
    private volatile @Nullable Socket socket;
    private volatile boolean closed;

    Connection(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** Sends a request, after connecting if need be, and waits for the response. */
    Response get(String path, String accept, long deadlineNanos) throws IOException, ServerException {
        send(path, accept, deadlineNanos);
        Response response = await(deadlineNanos);
        Endpoint.Route way = requireNonNull(route);
        if (response.status() == HTTP_PROXY_AUTH
                && way.forwarded()
                && endpoint.logInToProxy(way.address(), response.header("proxy-authenticate"))) {
            send(path, accept, deadlineNanos);
            return await(deadlineNanos);
        }
        return response;
    }

    void send(String path, String accept, long deadlineNanos) throws IOException, ServerException {
        length = 0;
        reused = isOpen();
        if (!reused) {
            connect(deadlineNanos);
        }
        byte[] request = endpoint.request(requireNonNull(route), path, accept);
        sentNanos = System.nanoTime();
        requireNonNull(stream).getOutputStream().write(request);
    }

    Response await(long deadlineNanos) throws IOException {
        Response response = poll(deadlineNanos);
        if (response == null) {
            throw new SocketTimeoutException("no answer in time");
        }
        return response;
    }

    /** Returns null if the response is not complete by then. A later call goes on where this one stopped. */
    @Nullable
    Response poll(long untilNanos) throws IOException {
        do {
            boolean ended;
            try {
                ended = !read(untilNanos);
            } catch (SocketTimeoutException e) {
                return null;
            }
            Response response = Response.parse(buffer, length, ended);
            if (response != null) {
                if (!response.keepsConnection()) {
                    disconnect();
                }
                return response;
            }
            if (ended) {
                throw new EOFException("it closed the connection before it had answered");
            }
        } while (untilNanos - System.nanoTime() > 0);
        return null;
    }

    boolean isOpen() {
        return stream != null && !closed;
    }

    /** Whether the last request went over a kept connection, and not a byte came back. */
    boolean wasStale() {
        return reused && length == 0;
    }

    long nanosSinceRequest() {
        return System.nanoTime() - sentNanos;
    }

    @Override
    public void close() {
        closed = true;
        closeSocket();
    }

    private void connect(long deadlineNanos) throws IOException {
        List<Endpoint.Route> routes = endpoint.routes();
        for (int i = 0; stream == null; i++) {
            Endpoint.Route next = routes.get(i);
            Socket plain = new Socket(next.tunnel());
            socket = plain;
            try {
                if (closed) {
                    throw new SocketException("the request was given up");
                }
                // An address that stays silent leaves time for the others.
                plain.connect(next.address(), Math.max(1, millisUntil(deadlineNanos) / (routes.size() - i)));
                plain.setTcpNoDelay(true);
                plain.setSoTimeout(millisUntil(deadlineNanos));
                route = next;
                stream = endpoint.secure(plain);
            } catch (IOException e) {
                closeSocket();
                if (closed || i == routes.size() - 1) {
                    throw e;
                }
            }
        }
    }

    /** Returns false at the end of the stream. */
    private boolean read(long untilNanos) throws IOException {
        if (length == MAX_RESPONSE_BYTES) {
            throw new ProtocolException("its answer is longer than " + MAX_RESPONSE_BYTES + " bytes");
        }
        if (length == buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * length);
        }
        Socket from = requireNonNull(stream);
        from.setSoTimeout(millisUntil(untilNanos));
        int count = from.getInputStream().read(buffer, length, buffer.length - length);
        length += Math.max(0, count);
        return count >= 0;
    }

    /** The next request connects again, perhaps to another box. */
    private void disconnect() {
        stream = null;
        status = null;
        closeSocket();
    }

    private void closeSocket() {
        Socket plain = socket;
        try {
            if (plain != null) {
                plain.close();
            }
        } catch (IOException e) {
            // Nothing more is wanted of it.
        }
    }

    /** At least 1, since a socket takes 0 to mean for ever. */
    private static int millisUntil(long nanos) {
        return (int) Math.max(1, NANOSECONDS.toMillis(nanos - System.nanoTime()));
    }
}
