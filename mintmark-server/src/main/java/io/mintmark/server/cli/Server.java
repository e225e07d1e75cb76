package io.mintmark.server.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.mintmark.Mintmark;
import io.mintmark.Status;
import io.mintmark.server.grpc.GrpcListener;
import io.mintmark.server.http.Routes;
import io.mintmark.server.net.Network;
import io.mintmark.server.net.TlsFiles;
import io.mintmark.server.resp.RespConversation;
import io.mintmark.server.service.Access;
import io.mintmark.server.service.IdService;
import io.mintmark.server.service.Metrics;
import io.mintmark.server.service.RecentAlarms;
import io.mintmark.server.service.Rejections;
import io.mintmark.server.service.Traffic;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A box behind its listeners. The ports are taken first, so that a box that cannot have one leaves the registry untouched. */
final class Server {
    private static final Logger LOG = System.getLogger("io.mintmark");

    /** An address, with the option and the host name that the user wrote. */
    record Address(String option, String host, InetSocketAddress socket) {
        @Override
        public String toString() {
            return option + " " + host + ":" + socket.getPort();
        }
    }

    record Settings(
            Address http,
            @Nullable Address grpc,
            @Nullable Address resp,
            @Nullable TlsFiles tls,
            @Nullable String token) {}

    private interface Binding {
        int bind(InetSocketAddress address) throws IOException;
    }

    private final Rejections rejections;
    private final Network network;
    private final Access access;
    private final RecentAlarms alarms = new RecentAlarms();
    private final StringJoiner urls = new StringJoiner(", ");
    private @Nullable GrpcListener grpc;
    private @Nullable Instant certificateEnd;

    // Set before the network opens.
    private volatile @Nullable IdService service;
    private volatile @Nullable Routes routes;

    private Server(Rejections rejections, Network network, @Nullable String token) {
        this.rejections = rejections;
        this.network = network;
        this.access = new Access(token, rejections);
    }

    /** Serves until a signal comes. The lease is released after the last request. */
    static void run(Settings settings, Mintmark.Builder builder) throws IOException {
        Rejections rejections = new Rejections();
        try (Shutdown shutdown = new Shutdown();
                Network network = new Network(rejections)) {
            Server server = new Server(rejections, network, settings.token);
            server.bindAll(settings);
            try (Mintmark box = builder.onAlarm(server.alarms).start()) {
                server.serve(box, shutdown);
            }
        }
    }

    private void bindAll(Settings settings) throws IOException {
        SslContext tls = settings.tls == null ? null : settings.tls.context();
        certificateEnd = settings.tls == null ? null : settings.tls.end();
        String secure = tls == null ? "" : "s";
        bind(
                settings.http,
                "http" + secure,
                address -> network.listen(
                        address, tls, () -> requireNonNull(routes).newConversation()));
        if (settings.resp != null) {
            bind(
                    settings.resp,
                    "redis" + secure,
                    address ->
                            network.listen(address, tls, () -> new RespConversation(requireNonNull(service), access)));
        }
        if (settings.grpc != null) {
            bind(settings.grpc, "grpc" + secure, address -> {
                grpc = new GrpcListener(network, address, settings.tls);
                return grpc.port();
            });
        }
    }

    private void bind(Address address, String scheme, Binding binding) throws IOException {
        try {
            urls.add(scheme + "://" + address.host + ":" + binding.bind(address.socket));
        } catch (IOException e) {
            throw new IOException(
                    "cannot use " + address + " ("
                            + requireNonNullElse(e.getCause(), e).getMessage() + "); free that port, or choose another",
                    e);
        }
    }

    private void serve(Mintmark box, Shutdown shutdown) {
        Traffic traffic = new Traffic();
        try (Metrics metrics = new Metrics(box, rejections, traffic, network::connectionCount, certificateEnd)) {
            IdService ids = new IdService(box, rejections, alarms, traffic);
            service = ids;
            routes = new Routes(ids, access, metrics::scrape);
            if (grpc != null) {
                grpc.serve(ids, access);
            }
            network.open();
            LOG.log(Level.INFO, "listening on " + urls);
            shutdown.runUntilSignalled(() -> {
                box.awaitReady();
                Status status = box.status();
                LOG.log(
                        Level.INFO,
                        "ready on " + urls + " with node id "
                                + status.nodeIds().stream().map(String::valueOf).collect(Collectors.joining(", "))
                                + " in data centre " + status.datacenter());
            });
            LOG.log(Level.INFO, "stopping: finishing the requests under way");
            ids.drain();
            if (grpc != null) {
                grpc.drain();
            }
            network.drain();
        }
    }
}
