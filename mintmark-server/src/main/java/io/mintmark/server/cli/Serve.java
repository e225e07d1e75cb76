package io.mintmark.server.cli;

import static java.util.Objects.requireNonNull;

import io.mintmark.Mintmark;
import io.mintmark.Status;
import io.mintmark.server.http.Routes;
import io.mintmark.server.net.Network;
import io.mintmark.server.service.IdService;
import io.mintmark.server.service.Metrics;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Runs a box that hands out IDs. On SIGTERM it finishes its requests and releases its lease.")
final class Serve extends Subcommand {
    private static final Logger LOG = System.getLogger("io.mintmark");

    @Mixin
    private BoxOptions options = new BoxOptions();

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            defaultValue = "127.0.0.1:7410",
            description = "Where to serve HTTP (default: 127.0.0.1:7410).")
    private @Nullable InetSocketAddress listen;

    @Option(names = "--allow-anonymous", description = "Listen beyond loopback although callers are not authenticated.")
    private boolean allowAnonymous;

    @Override
    int run(Main streams) throws IOException, InterruptedException {
        Mintmark.Builder builder = options.builder();
        builder.openRegistry().close(); // A wrong registry option is named before a busy port.
        InetSocketAddress address = requireNonNull(listen);
        try (Shutdown shutdown = new Shutdown();
                Network network = new Network()) {
            // The port comes first, so that a box that cannot have it leaves the registry untouched.
            Network.Port port = bind(network, address);
            String url = "http://" + address.getHostString() + ":" + port.number();
            try (Mintmark box = builder.start();
                    Metrics metrics = new Metrics(box)) {
                IdService service = new IdService(box);
                port.serve(new Routes(service, metrics::scrape)::newConversation);
                LOG.log(Level.INFO, "listening on " + url);
                shutdown.runUntilSignalled(() -> {
                    box.awaitReady();
                    Status status = box.status();
                    LOG.log(
                            Level.INFO,
                            "ready on " + url + " with node id "
                                    + status.nodeIds().stream()
                                            .map(String::valueOf)
                                            .collect(Collectors.joining(", ")) + " in data centre "
                                    + status.datacenter());
                });
                LOG.log(Level.INFO, "stopping: finishing the requests under way");
                service.drain();
                network.drain();
            }
        }
        return 0;
    }

    private Network.Port bind(Network network, InetSocketAddress unresolved) throws IOException {
        String name = unresolved.getHostString() + ":" + unresolved.getPort();
        InetSocketAddress address = new InetSocketAddress(unresolved.getHostString(), unresolved.getPort());
        if (address.isUnresolved()) {
            throw new IllegalArgumentException(
                    "--listen " + name + " names an unknown host; use an address of this machine");
        }
        if (!address.getAddress().isLoopbackAddress() && !allowAnonymous) {
            throw new IllegalArgumentException("--listen " + name
                    + " would serve anyone who can reach this machine; pass --allow-anonymous if that is intended");
        }
        try {
            return network.bind(address);
        } catch (IOException e) {
            throw new IOException(
                    "cannot listen on " + name + " (" + e.getMessage()
                            + "); free that port, or choose another with --listen",
                    e);
        }
    }
}
