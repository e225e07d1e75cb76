package io.mintmark.mongodb;

import com.mongodb.MongoClientSettings;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.mintmark.internal.net.IdleTimer;
import io.mintmark.pem.TlsFiles;
import io.mintmark.store.Deadline;
import io.mintmark.store.StoreException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a client of its own. A client's login is fixed, so it is replaced when a call has failed and the password or a
 * certificate has changed. It is also replaced after a long idle.
 */
final class UrlClientSource implements ClientSource {
    private static final int CLOSE_TIMEOUT_SECONDS = 2;

    private record Client(MongoClient driver, @Nullable String password, TlsFiles.@Nullable Material tls) {}

    private final MongoUrl url;
    private final IdleTimer idle = new IdleTimer();
    private final AtomicReference<@Nullable Client> kept = new AtomicReference<>();
    private volatile boolean failed;
    private volatile boolean closed;

    UrlClientSource(MongoUrl url) {
        this.url = url;
    }

    @Override
    public MongoClient get() throws StoreException {
        Client client = kept.get();
        if (idle.useAfterLongIdle() || client == null || (failed && isOutOfDate(client))) {
            client = connect();
            var unused = closeInBackground(kept.getAndSet(client));
            if (closed) {
                close();
            }
        }
        failed = false;
        return client.driver;
    }

    @Override
    public void failed() {
        failed = true;
    }

    @Override
    public void close() {
        closed = true;
        closeInBackground(kept.getAndSet(null))
                .completeOnTimeout(null, CLOSE_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    private boolean isOutOfDate(Client client) throws StoreException {
        return !Objects.equals(client.password, url.options.currentPassword()) || !Objects.equals(client.tls, tls());
    }

    private TlsFiles.@Nullable Material tls() {
        return url.tls == null ? null : url.tls.reload();
    }

    private Client connect() throws StoreException {
        String password = url.options.currentPassword();
        TlsFiles.Material tls = tls();
        MongoClientSettings.Builder settings =
                MongoClientSettings.builder().applyConnectionString(url.connectionString(password));
        if (tls != null) {
            settings.applyToSslSettings(ssl -> ssl.enabled(true).context(tls.newContext()));
        }
        return new Client(MongoClients.create(settings.build()), password, tls);
    }

    /** A client says goodbye to its server, which may be silent. */
    private static CompletableFuture<@Nullable Void> closeInBackground(@Nullable Client client) {
        return client == null
                ? CompletableFuture.completedFuture(null)
                : CompletableFuture.runAsync(client.driver::close, Deadline.threads());
    }
}
