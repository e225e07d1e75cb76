package io.mintmark.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mintmark.testkit.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Gives each new connection to the next box, healthy or not, and keeps it there. */
final class Balancer implements AutoCloseable {
    final AtomicInteger connections = new AtomicInteger();

    /** Whether each connection begins with a CONNECT, as to a proxy. */
    volatile boolean tunnels;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final ServerSocket listener;

    Balancer(StubBox... boxes) {
        try {
            listener = new ServerSocket(Ports.free(), 128, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        threads.execute(() -> {
            while (!listener.isClosed()) {
                try {
                    Socket caller = listener.accept();
                    connect(caller, boxes[connections.getAndIncrement() % boxes.length]);
                } catch (IOException closed) {
                    // The loop's condition tells whether that was the listener.
                }
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    String url() {
        return "http://127.0.0.1:" + port();
    }

    void dropConnections() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        dropConnections();
    }

    private void connect(Socket caller, StubBox box) throws IOException {
        sockets.add(caller);
        if (tunnels) {
            StringBuilder head = new StringBuilder();
            while (head.indexOf("\r\n\r\n") < 0 && head.length() < 1000) {
                head.append((char) caller.getInputStream().read());
            }
            caller.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(ISO_8859_1));
        }
        try {
            Socket server = new Socket(InetAddress.getLoopbackAddress(), box.port());
            threads.execute(() -> pump(caller, server));
            threads.execute(() -> pump(server, caller));
        } catch (IOException boxDown) {
            caller.close();
        }
    }

    private static void pump(Socket from, Socket to) {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException hungUp) {
            // Both are closed, as at the end of the stream.
        }
    }
}
