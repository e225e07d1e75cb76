package io.mintmark.cli;

import io.mintmark.client.MintmarkClient;
import io.mintmark.pem.Pem;
import io.mintmark.server.service.Tokens;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that asks running boxes. */
final class ClientOptions {
    @Option(
            names = "--server",
            paramLabel = "URL",
            split = ",",
            description = "Ask this box, such as http://127.0.0.1:7410. Repeat it for failover.")
    private List<String> servers = new ArrayList<>();

    @Option(
            names = "--fallback-server",
            paramLabel = "URL",
            split = ",",
            description = "Ask this box only while no --server serves. Repeatable.")
    private List<String> fallbacks = new ArrayList<>();

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "How long to keep trying the boxes (default: 5s).")
    private @Nullable Duration timeout;

    @Mixin
    private TokenOption token = new TokenOption();

    @Option(
            names = "--tls-ca",
            paramLabel = "FILE",
            description = "Trust these PEM certificates for https boxes (default: those that the JVM trusts).")
    private @Nullable Path ca;

    @Option(
            names = "--tls-client-cert",
            paramLabel = "FILE",
            description = "Show this PEM certificate to boxes that ask for one.")
    private @Nullable Path cert;

    @Option(names = "--tls-client-key", paramLabel = "FILE", description = "That certificate's key.")
    private @Nullable Path key;

    boolean isGiven() {
        return !servers.isEmpty() || !fallbacks.isEmpty();
    }

    MintmarkClient.Builder builder() throws IOException {
        MintmarkClient.Builder builder = MintmarkClient.builder()
                .servers(servers.toArray(String[]::new))
                .fallbackServers(fallbacks.toArray(String[]::new));
        Optional.ofNullable(timeout).ifPresent(builder::timeout);
        Optional.ofNullable(token.file)
                .ifPresent(file -> builder.token(Tokens.read(file).first()));
        if ((cert == null) != (key == null)) {
            throw new IllegalArgumentException("--tls-client-cert and --tls-client-key go together; give both");
        }
        if (ca != null || cert != null) {
            builder.sslContext(((JdkSslContext) SslContextBuilder.forClient()
                            .sslProvider(SslProvider.JDK)
                            .trustManager(ca == null ? null : Pem.trust(ca))
                            .keyManager(cert == null || key == null ? null : Pem.identity(cert, key))
                            .build())
                    .context());
        }
        return builder;
    }

    MintmarkClient connect() throws IOException {
        try {
            return builder().build();
        } catch (IllegalStateException refused) {
            throw new IOException(refused.getMessage(), refused);
        }
    }
}
