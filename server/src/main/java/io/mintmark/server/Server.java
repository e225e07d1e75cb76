package io.mintmark.server;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.mintmark.Mintmark;
import io.mintmark.Status;
import io.mintmark.server.grpc.GrpcListener;
import io.mintmark.server.http.Routes;
import io.mintmark.server.net.Network;
import io.mintmark.server.net.ServerTls;
import io.mintmark.server.net.Watchdog;
import io.mintmark.server.resp.RespHandler;
import io.mintmark.server.service.Access;
import io.mintmark.server.service.IdService;
import io.mintmark.server.service.Metrics;
import io.mintmark.server.service.RecentAlarms;
import io.mintmark.server.service.Rejections;
import io.mintmark.server.service.RequestMetrics;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.StringJoiner;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A box behind its listeners. The ports are taken first, so that a box that cannot have one leaves the registry untouched. */
public final class Server {
    private static final Logger LOG = System.getLogger("io.mintmark");
    private static final Duration RELOAD_PERIOD = Duration.ofMillis(250);
    private static final int MAX_HANG_SECONDS = 30;

    /** An address, with the option and the host name that the user wrote. */
    public record Address(String option, String host, InetSocketAddress socket) {
        public boolean isLoopback() {
            return socket.getAddress().isLoopbackAddress();
        }

        @Override
        public String toString() {
            return option + " " + host + ":" + socket.getPort();
        }
    }

    public record Settings(
            Address http,
            @Nullable Address grpc,
            @Nullable Address resp,
            Credentials credentials,
            Access.Policy access,
            Duration drain) {}

    private interface Binding {
        int bind(InetSocketAddress address) throws IOException;
    }

    private final Settings settings;
    private final Rejections rejections;
    private final Network network;
    private final Access access;
    private final RecentAlarms alarms = new RecentAlarms();
    private final CountDownLatch boxFailed = new CountDownLatch(1);
    private final StringJoiner urls = new StringJoiner(", ");
    private @Nullable GrpcListener grpc;
    // Set before the network opens.
    private volatile @Nullable IdService service;
    private volatile @Nullable Routes routes;

    private Server(Settings settings, Rejections rejections, Network network) {
        this.settings = settings;
        this.rejections = rejections;
        this.network = network;
        this.access = new Access(settings.access, rejections);
    }

    /** Serves until a signal comes. The lease is released after the last request. */
    public static void run(Settings settings, Mintmark.Builder builder) throws IOException {
        Rejections rejections = new Rejections();
        try (Lifecycle lifecycle = new Lifecycle(settings.drain);
                Network network = new Network(rejections)) {
            lifecycle.onHangUp(settings.credentials::reload);
            Server server = new Server(settings, rejections, network);
            server.bindAll();
            try (Mintmark box = builder.onAlarm(server.alarms).start(cause -> server.boxFailed.countDown())) {
                server.serve(box, lifecycle);
            }
        }
    }

    private void bindAll() throws IOException {
        Credentials credentials = settings.credentials;
        bind(
                settings.http,
                "http",
                address -> network.listen(
                        address,
                        credentials.engines(ServerTls::newHttpEngine),
                        () -> requireNonNull(routes).newHandler()));
        if (settings.resp != null) {
            bind(
                    settings.resp,
                    "redis",
                    address -> network.listen(
                            address,
                            credentials.engines(ServerTls::newEngine),
                            () -> new RespHandler(requireNonNull(service), access)));
        }
        if (settings.grpc != null) {
            bind(settings.grpc, "grpc", address -> {
                grpc = new GrpcListener(network, address, credentials.engines(ServerTls::newGrpcEngine));
                return grpc.port();
            });
        }
    }

    private void bind(Address address, String scheme, Binding binding) throws IOException {
        try {
            urls.add(scheme + (settings.credentials.hasTls() ? "s://" : "://") + address.host + ":"
                    + binding.bind(address.socket));
        } catch (IOException e) {
            throw new IOException(
                    "cannot use " + address + " ("
                            + requireNonNullElse(e.getCause(), e).getMessage() + "); free that port, or choose another",
                    e);
        }
    }

    private void serve(Mintmark box, Lifecycle lifecycle) {
        RequestMetrics requestMetrics = new RequestMetrics();
        try (Metrics metrics = new Metrics(box, rejections, requestMetrics, this::bindMeters);
                Timers timers = new Timers()) {
            IdService ids = new IdService(box, rejections, alarms, requestMetrics);
            service = ids;
            routes = new Routes(ids, access, metrics::scrape);
            if (grpc != null) {
                timers.every(ConnectionShedder.PERIOD, "health", grpc.serve(ids, access));
            }
            timers.every(ConnectionShedder.PERIOD, "shedder", new ConnectionShedder(ids, network));
            timers.every(RELOAD_PERIOD, "reload", settings.credentials::poll);
            timers.every(
                    Duration.ofSeconds(1),
                    "watchdog",
                    new Watchdog(Iterables.concat(network.acceptor(), network.loops()), MAX_HANG_SECONDS));
            network.open();
            LOG.log(Level.INFO, "listening on " + urls);
            lifecycle.runUntilSignalled(() -> {
                box.awaitReady();
                Status status = box.status();
                LOG.log(
                        Level.INFO,
                        "ready on " + urls + " with node id "
                                + status.nodeIds().stream().map(String::valueOf).collect(Collectors.joining(", "))
                                + " in data centre " + status.datacenter());
                boxFailed.await();
                box.awaitReady(); // It throws the cause, which ends the process.
            });
            stop(ids);
        }
    }

    private void stop(IdService ids) {
        ids.drain();
        if (!settings.drain.isZero() && ids.checkCanMint()) {
            LOG.log(Level.INFO, "draining: unready, but serving for " + settings.drain.toMillis() + "ms more");
            Uninterruptibles.sleepUninterruptibly(settings.drain);
        }
        LOG.log(Level.INFO, "stopping: finishing the requests under way");
        ids.stop();
        if (grpc != null) {
            grpc.drain();
        }
        network.drain();
    }

    private void bindMeters(MeterRegistry registry) {
        settings.credentials.bindTo(registry);
        Gauge.builder("mintmark.connections", network::connectionCount)
                .description("Open connections, of all protocols")
                .register(registry);
        Gauge.builder("mintmark.connections.memory", network::heldBytes)
                .baseUnit("bytes")
                .description("The memory that the connections are taken to hold; its limit is half of the heap")
                .register(registry);
    }
}
