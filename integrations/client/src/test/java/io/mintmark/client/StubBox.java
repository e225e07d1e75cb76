package io.mintmark.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.Ports;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** A box that misbehaves on cue. Its IDs end in its own digit. The server's tests put real boxes behind the client. */
final class StubBox implements AutoCloseable {
    volatile String refusal;
    volatile String registryId = "r1";
    volatile String layout = "mintmark";
    volatile int datacenter;
    volatile String era = "null";
    volatile UnaryOperator<String> damage = UnaryOperator.identity();
    volatile boolean closesConnections;
    volatile boolean chunked;
    volatile Duration delay = Duration.ZERO;
    volatile String token;
    volatile Consumer<HttpExchange> observer = exchange -> {};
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
        this(digit, new InetSocketAddress(InetAddress.getLoopbackAddress(), Ports.free()), null);
    }

    StubBox(int digit, InetSocketAddress address, SSLContext tls) {
        this.digit = digit;
        try {
            server = tls == null ? HttpServer.create(address, 0) : HttpsServer.create(address, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (server instanceof HttpsServer secure) {
            secure.setHttpsConfigurator(new HttpsConfigurator(tls));
        }
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
    }

    /** The digits of the boxes that serve so many calls. */
    static Set<Long> boxesOf(MintmarkClient client, int calls) {
        return LongStream.generate(client::nextId)
                .limit(calls)
                .mapToObj(id -> id % 10)
                .collect(Collectors.toSet());
    }

    int port() {
        return server.getAddress().getPort();
    }

    String url() {
        return "http://127.0.0.1:" + port();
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
        Await.sleep(delay);
        observer.accept(exchange);
        String code = refusal;
        if (token != null
                && !("Bearer " + token).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            send(exchange, 401, "{\"code\":\"unauthorized\"}");
        } else if (query == null) {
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

    private void send(HttpExchange exchange, int status, String body) throws IOException {
        if (closesConnections) {
            exchange.getResponseHeaders().set("Connection", "close");
        }
        exchange.sendResponseHeaders(status, chunked ? 0 : body.length());
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(body.getBytes(UTF_8));
        }
    }
}
