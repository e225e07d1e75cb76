package io.mintmark.kubernetes;

import static io.mintmark.store.StoreException.causedBy;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.mintmark.internal.net.IdleTimer;
import io.mintmark.store.Deadline;
import io.mintmark.store.StoreException;
import java.net.ConnectException;
import java.net.URI;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Iterator;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Sends requests to the cluster, which it looks for at the first one: a login plug-in may need the network. */
final class ApiServer {
    private static final System.Logger LOG = System.getLogger("io.mintmark");
    private static final Duration DEADLINE = Duration.ofSeconds(6);
    private static final Duration LOGIN_DEADLINE = DEADLINE.multipliedBy(2);
    private static final long RELOAD_INTERVAL_NANOS = MINUTES.toNanos(1);

    private final @Nullable String kubeconfig;
    private final @Nullable String context;
    private final IdleTimer idle = new IdleTimer();
    private volatile @Nullable Cluster found;
    private volatile long reloadedNanos = System.nanoTime();

    ApiServer(@Nullable String kubeconfig, @Nullable String context) {
        this.kubeconfig = kubeconfig;
        this.context = context;
    }

    /** A request that is refused for its credentials was not carried out, so it is sent again if there are new ones. */
    Answer call(String method, String path, @Nullable JsonNode body) throws StoreException {
        Cluster cluster = cluster();
        Answer answer;
        try {
            answer = send(cluster, method, path, body);
        } catch (StoreException e) {
            if (!causedBy(e, SSLHandshakeException.class) || !reloadAfter(String.valueOf(e.getMessage()), cluster)) {
                throw e;
            }
            return send(cluster, method, path, body);
        }
        return answer.refusesCredentials() && reloadAfter(answer.error(), cluster)
                ? send(cluster, method, path, body)
                : answer;
    }

    void close() {
        Cluster cluster = found;
        if (cluster != null) {
            cluster.link().client().close();
        }
    }

    private Cluster cluster() throws StoreException {
        Cluster cluster = found;
        boolean wasIdle = idle.useAfterLongIdle();
        if (cluster == null) {
            cluster = Deadline.within(LOGIN_DEADLINE, () -> Cluster.find(kubeconfig, context));
            found = cluster;
        } else if (wasIdle) {
            cluster.dropConnections();
            reloadedNanos = System.nanoTime(); // A caller may be waiting, and a plug-in may be slow.
        } else if (System.nanoTime() - reloadedNanos > RELOAD_INTERVAL_NANOS) {
            try {
                reload(cluster);
            } catch (StoreException e) {
                LOG.log(System.Logger.Level.WARNING, e.getMessage() + "; the earlier ones are still in use");
            }
        }
        return cluster;
    }

    private boolean reloadAfter(String refusal, Cluster cluster) throws StoreException {
        try {
            return reload(cluster);
        } catch (StoreException e) {
            throw StoreException.permanent(refusal + "; " + e.getMessage(), e);
        }
    }

    private boolean reload(Cluster cluster) throws StoreException {
        reloadedNanos = System.nanoTime();
        return Deadline.within(LOGIN_DEADLINE, cluster::reload);
    }

    private static Answer send(Cluster cluster, String method, String path, @Nullable JsonNode body)
            throws StoreException {
        try {
            return Deadline.within(DEADLINE, () -> {
                for (Iterator<String> addresses = cluster.endpoint.addresses().iterator(); ; ) {
                    URI base =
                            URI.create(cluster.base.getScheme() + "://" + addresses.next() + cluster.base.getRawPath());
                    try {
                        return exchange(cluster.link().client(), method, base.resolve(path), body);
                    } catch (ExecutionException e) {
                        if (!causedBy(e, ConnectException.class) || !addresses.hasNext()) {
                            throw explain(cluster, requireNonNullElse(e.getCause(), e));
                        }
                        cluster.endpoint.skipAddress();
                    }
                }
            });
        } catch (StoreException e) {
            cluster.endpoint.skipAddress();
            throw e;
        }
    }

    private static Answer exchange(HttpClient client, String method, URI uri, @Nullable JsonNode body)
            throws ExecutionException, InterruptedException {
        HttpRequest.Builder request = client.newHttpRequestBuilder().uri(uri).timeout(DEADLINE.toSeconds(), SECONDS);
        if (body != null) {
            request.method(method, "application/json", body.toString());
        }
        Future<HttpResponse<byte[]>> response = client.sendAsync(request.build(), byte[].class);
        try {
            return Answer.of(response.get());
        } finally {
            response.cancel(true);
        }
    }

    private static StoreException explain(Cluster cluster, Throwable cause) {
        String message = "the Kubernetes API at " + cluster.endpoint + ": " + cause;
        return causedBy(cause, CertificateException.class)
                ? StoreException.permanent(message, cause)
                : StoreException.temporary(message, cause);
    }
}
