package io.mintmark.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.mintmark.testkit.Ports;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A box that misbehaves on cue. Its IDs end in its own digit. The server's tests put real boxes behind the client. */
final class StubBox implements AutoCloseable {
    volatile String refusal;
    volatile String registryId = "r1";
    volatile String layout = "mintmark";
    volatile int datacenter;
    volatile String era = "null";
    volatile UnaryOperator<String> damage = UnaryOperator.identity();
    final AtomicInteger requests = new AtomicInteger();
    final AtomicInteger probes = new AtomicInteger();

    private final AtomicLong minted = new AtomicLong();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private final int digit;
    private volatile CompletableFuture<?> thawed = CompletableFuture.completedFuture(null);

    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    StubBox(int digit) {
        this.digit = digit;
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), Ports.free()), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    void reportEra(String name, int sinceSecond, int checkedSecond) {
        era = "{name:'%s',since:'%s',checked:'%s'}"
                .formatted(name, Instant.ofEpochSecond(sinceSecond), Instant.ofEpochSecond(checkedSecond));
    }

    void freeze() {
        thawed = new CompletableFuture<>();
    }

    void thaw() {
        thawed.complete(null);
    }

    @Override
    public void close() {
        thaw();
        server.stop(0);
        threads.shutdownNow();
    }

    private void answer(HttpExchange exchange) throws IOException {
        String query = exchange.getRequestURI().getQuery();
        (query == null ? probes : requests).incrementAndGet();
        thawed.join();
        String code = refusal;
        if (query == null) {
            send(
                    exchange,
                    200,
                    "{\"ready\":%s,\"code\":\"%s\",\"detail\":\"as told\",\"datacenter\":%d,\"registryId\":\"%s\",\"layout\":\"%s\",\"era\":%s}"
                            .formatted(code == null, code, datacenter, registryId, layout, era));
        } else if (!query.endsWith("registry=" + registryId)) {
            send(exchange, 409, "{\"code\":\"wrong_box\"}");
        } else if (code != null) {
            send(exchange, 503, "{\"code\":\"" + code + "\",\"detail\":\"as told\"}");
        } else {
            int count = Integer.parseInt(query.replaceFirst("count=(\\d+).*", "$1"));
            send(
                    exchange,
                    200,
                    damage.apply(Stream.generate(() -> minted.incrementAndGet() * 10 + digit + "\n")
                            .limit(count)
                            .collect(Collectors.joining())));
        }
    }

    private static void send(HttpExchange exchange, int status, String body) throws IOException {
        exchange.sendResponseHeaders(status, body.length());
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(body.getBytes(UTF_8));
        }
    }
}
