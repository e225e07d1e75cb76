package io.mintmark.server;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.mintmark.server.net.ServerTls;
import io.mintmark.server.service.Tokens;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** A box's tokens and TLS files, which may change while it runs. */
public final class Credentials {
    private static final Logger LOG = System.getLogger("io.mintmark");

    /** PEM files. With {@code clientCa}, callers need a certificate. */
    public record TlsFiles(Path cert, Path key, @Nullable Path clientCa) {
        private List<Path> all() {
            return clientCa == null ? List.of(cert, key) : List.of(cert, key, clientCa);
        }
    }

    private final @Nullable Reloadable<Tokens> tokens;
    private final @Nullable Reloadable<ServerTls> tls;
    private final List<Reloadable<?>> all;
    private boolean expired;

    /** Throws {@link IllegalArgumentException} if a file cannot be used. */
    public Credentials(@Nullable Path tokenFile, @Nullable TlsFiles tlsFiles) {
        tokens = tokenFile == null
                ? null
                : new Reloadable<>("the tokens", List.of(tokenFile), () -> Tokens.read(tokenFile));
        tls = tlsFiles == null
                ? null
                : new Reloadable<>(
                        "the TLS files",
                        tlsFiles.all(),
                        () -> new ServerTls(tlsFiles.cert, tlsFiles.key, tlsFiles.clientCa));
        all = Stream.<Reloadable<?>>of(tokens, tls).filter(Objects::nonNull).toList();
    }

    public @Nullable Supplier<Tokens> tokens() {
        return tokens;
    }

    boolean hasTls() {
        return tls != null;
    }

    /** Makes the TLS engines of one listener from the files of the moment. Null means plain text. */
    @Nullable
    Supplier<SSLEngine> engines(Function<ServerTls, SSLEngine> kind) {
        Reloadable<ServerTls> files = tls;
        return files == null ? null : () -> kind.apply(files.get());
    }

    void poll() {
        all.forEach(Reloadable::poll);
        if (tls != null && tls.get().hasExpired() != expired) {
            expired = !expired;
            if (expired) {
                LOG.log(Level.ERROR, "--tls-cert expired at " + tls.get().end() + ", and callers refuse it; renew it");
            }
        }
    }

    void reload() {
        if (all.isEmpty()) {
            LOG.log(Level.INFO, "nothing to reload: this box has no --token-file and no --tls-cert");
        }
        all.forEach(Reloadable::reload);
    }

    void bindTo(MeterRegistry registry) {
        Gauge.builder("mintmark.reload.failing", () -> all.stream().anyMatch(Reloadable::isFailing) ? 1 : 0)
                .description("1 while a changed token or TLS file cannot be used, and the old one stays")
                .register(registry);
        Reloadable<ServerTls> files = tls;
        if (files != null) {
            Gauge.builder(
                            "mintmark.certificate.end.timestamp",
                            () -> files.get().end().getEpochSecond())
                    .baseUnit("seconds")
                    .description("The Unix time at which the box's certificate expires")
                    .register(registry);
        }
    }
}
