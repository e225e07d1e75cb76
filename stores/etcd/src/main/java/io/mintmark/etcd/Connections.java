package io.mintmark.etcd;

import io.mintmark.internal.net.IdleTimer;
import io.mintmark.internal.net.NamedTlsContext;
import io.mintmark.pem.TlsFiles;
import io.mintmark.store.Deadline;
import java.net.http.HttpClient;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps an HTTP client. Only a new client has new connections, so it is replaced after a long idle or a TLS change. */
final class Connections {
    /** Java 17 cannot close a client, so plain connections share one. */
    private static final Connections PLAIN = new Connections(null, "");

    private final @Nullable TlsFiles tls;
    private final String host;
    private final IdleTimer idle = new IdleTimer();
    private @Nullable HttpClient client;
    private TlsFiles.@Nullable Material material;

    private Connections(@Nullable TlsFiles tls, String host) {
        this.tls = tls;
        this.host = host;
    }

    static Connections to(String host, @Nullable TlsFiles tls) {
        return tls == null ? PLAIN : new Connections(tls, host);
    }

    synchronized HttpClient client() {
        TlsFiles.Material latest = tls == null ? null : tls.reload();
        if (idle.useAfterLongIdle() || client == null || !Objects.equals(latest, material)) {
            HttpClient.Builder builder =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).executor(Deadline.threads());
            if (latest != null) {
                builder.sslContext(NamedTlsContext.of(host, latest.identity, latest.trust));
            }
            client = builder.build();
            material = latest;
        }
        return client;
    }
}
