package io.mintmark.cli;

import static java.util.Objects.requireNonNullElse;

import io.mintmark.server.Credentials;
import io.mintmark.server.Server;
import io.mintmark.server.service.Access;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a box listens, and whom it admits. */
final class ListenOptions {
    private static final Duration DEFAULT_DRAIN = Duration.ofSeconds(5);
    private static final Duration MAX_DRAIN = Duration.ofMinutes(10);

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Where to serve HTTP (default: 127.0.0.1:7410).")
    private InetSocketAddress http = OptionParsers.address("127.0.0.1:7410");

    @Option(names = "--grpc-listen", paramLabel = "HOST:PORT", description = "Where to serve gRPC (default: nowhere).")
    private @Nullable InetSocketAddress grpc;

    @Option(
            names = "--resp-listen",
            paramLabel = "HOST:PORT",
            description = "Where to serve the Redis protocol (default: nowhere).")
    private @Nullable InetSocketAddress resp;

    @Mixin
    private TokenOption tokenOption = new TokenOption();

    @Option(
            names = "--tls-cert",
            paramLabel = "FILE",
            description = "Serve TLS on every listener, with this PEM certificate chain.")
    private @Nullable Path cert;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "The certificate's key, in PEM and not encrypted.")
    private @Nullable Path key;

    @Option(
            names = "--tls-client-ca",
            paramLabel = "FILE",
            description = "Serve only callers with a certificate from one of these PEM authorities.")
    private @Nullable Path clientCa;

    @Option(names = "--allow-anonymous", description = "Listen beyond loopback with no token.")
    private boolean allowAnonymous;

    @Option(
            names = "--drain",
            paramLabel = "DURATION",
            description = "How long a stopping box stays unready but serving, so that balancers move on, up to 10m "
                    + "(default: 5s, or 0s if it listens only on loopback).")
    private @Nullable Duration drain;

    Server.Settings settings() {
        if (drain != null && drain.compareTo(MAX_DRAIN) > 0) {
            throw new IllegalArgumentException("--drain is out of range; use 0s to 10m");
        }
        Credentials credentials = new Credentials(tokenOption.file, tlsFiles());
        boolean mayExpose = allowAnonymous || tokenOption.file != null || clientCa != null;
        Server.Address httpAddress = address("--listen", http, mayExpose);
        Server.Address grpcAddress = grpc == null ? null : address("--grpc-listen", grpc, mayExpose);
        Server.Address respAddress = resp == null ? null : address("--resp-listen", resp, mayExpose);
        boolean local = Stream.of(httpAddress, grpcAddress, respAddress)
                .allMatch(address -> address == null || address.isLoopback());
        return new Server.Settings(
                httpAddress,
                grpcAddress,
                respAddress,
                credentials,
                new Access.Policy(
                        credentials.tokens(), clientCa != null, mayExpose || cert != null ? null : httpAddress.host()),
                requireNonNullElse(drain, local ? Duration.ZERO : DEFAULT_DRAIN));
    }

    private Credentials.@Nullable TlsFiles tlsFiles() {
        if (cert == null && key == null && clientCa == null) {
            return null;
        }
        if (cert == null || key == null) {
            throw new IllegalArgumentException("--tls-cert and --tls-key go together"
                    + (clientCa == null ? "" : ", and --tls-client-ca needs them") + "; give both");
        }
        return new Credentials.TlsFiles(cert, key, clientCa);
    }

    private static Server.Address address(String option, InetSocketAddress typed, boolean mayExpose) {
        Server.Address address = new Server.Address(
                option, typed.getHostString(), new InetSocketAddress(typed.getHostString(), typed.getPort()));
        if (address.socket().isUnresolved()) {
            throw new IllegalArgumentException(address + " names an unknown host; use an address of this machine");
        }
        if (!address.isLoopback() && !mayExpose) {
            throw new IllegalArgumentException(
                    address
                            + " would serve anyone who can reach this machine; add --token-file, or --allow-anonymous if that is intended");
        }
        return address;
    }
}
