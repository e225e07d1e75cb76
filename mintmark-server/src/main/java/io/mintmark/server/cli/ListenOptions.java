package io.mintmark.server.cli;

import io.mintmark.server.net.TlsFiles;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a box listens, and whom it admits. */
final class ListenOptions {
    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Where to serve HTTP (default: 127.0.0.1:7410).")
    private InetSocketAddress http = Values.address("127.0.0.1:7410");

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

    @Option(names = "--tls-key", paramLabel = "FILE", description = "The certificate's key, as PKCS #8 in PEM.")
    private @Nullable Path key;

    @Option(names = "--allow-anonymous", description = "Listen beyond loopback with no token.")
    private boolean allowAnonymous;

    Server.Settings settings() {
        if ((cert == null) != (key == null)) {
            throw new IllegalArgumentException("--tls-cert and --tls-key go together; give both");
        }
        String token = tokenOption.read();
        boolean mayExpose = allowAnonymous || token != null;
        return new Server.Settings(
                address("--listen", http, mayExpose),
                grpc == null ? null : address("--grpc-listen", grpc, mayExpose),
                resp == null ? null : address("--resp-listen", resp, mayExpose),
                cert == null || key == null ? null : new TlsFiles(cert, key),
                token);
    }

    private static Server.Address address(String option, InetSocketAddress typed, boolean mayExpose) {
        Server.Address address = new Server.Address(
                option, typed.getHostString(), new InetSocketAddress(typed.getHostString(), typed.getPort()));
        if (address.socket().isUnresolved()) {
            throw new IllegalArgumentException(address + " names an unknown host; use an address of this machine");
        }
        if (!address.socket().getAddress().isLoopbackAddress() && !mayExpose) {
            throw new IllegalArgumentException(
                    address
                            + " would serve anyone who can reach this machine; add --token-file, or --allow-anonymous if that is intended");
        }
        return address;
    }
}
