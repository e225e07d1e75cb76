package io.mintmark.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** Forwards a loopback port to another, and can lose or change what passes. */
public final class Relay implements AutoCloseable {
    private final ServerSocket listener;
    private final int target;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Set<Socket> forgotten = ConcurrentHashMap.newKeySet();
    private volatile UnaryOperator<String> requests = UnaryOperator.identity();
    private volatile UnaryOperator<String> replies = UnaryOperator.identity();

    public Relay(int target) {
        this.target = target;
        try {
            listener = new ServerSocket(Ports.free(), 128, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Loses everything, silently, as a partition does. */
    public void cut() {
        requests = bytes -> "";
        replies = bytes -> "";
    }

    /** Silently loses all that the present connections carry, as a firewall that has forgotten them does. */
    public void forgetConnections() {
        forgotten.addAll(sockets);
    }

    /** Changes each piece of each reply, given as Latin-1 text. */
    public void rewriteReplies(UnaryOperator<String> change) {
        replies = change;
    }

    /** Passes everything again, on new connections: the old ones have lost bytes. */
    public void reconnect() {
        sockets.forEach(this::drop);
        requests = UnaryOperator.identity();
        replies = UnaryOperator.identity();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        sockets.forEach(this::drop);
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                connect(listener.accept());
            } catch (IOException closed) {
                // The loop's condition tells whether that was the listener.
            }
        }
    }

    private void connect(Socket caller) throws IOException {
        try {
            Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
            sockets.addAll(List.of(caller, server));
            inBackground(() -> pump(caller, server, bytes -> requests.apply(bytes)));
            inBackground(() -> pump(server, caller, bytes -> replies.apply(bytes)));
        } catch (IOException targetDown) {
            caller.close();
        }
    }

    private void pump(Socket from, Socket to, UnaryOperator<String> change) {
        byte[] buffer = new byte[65_536];
        try {
            to.setTcpNoDelay(true);
            for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
                if (forgotten.contains(from)) {
                    continue;
                }
                to.getOutputStream()
                        .write(change.apply(new String(buffer, 0, length, ISO_8859_1))
                                .getBytes(ISO_8859_1));
            }
        } catch (IOException hungUp) {
            // As at the end of the stream, the other side is closed too.
        } finally {
            drop(from);
            if (!forgotten.contains(to)) {
                drop(to);
            }
        }
    }

    private void drop(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "relay");
        thread.setDaemon(true);
        thread.start();
    }
}
