package io.mintmark.kubernetes;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.mintmark.store.Deadline;
import io.mintmark.store.StoreException;
import java.net.URI;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends requests to the cluster, which it looks for at the first one: a login plug-in may need the network. */
final class ApiServer {
    private static final Duration DEADLINE = Duration.ofSeconds(6);

    private record Link(HttpClient client, URI base) {}

    private final @Nullable String kubeconfig;
    private final @Nullable String context;
    private volatile @Nullable Link link;

    ApiServer(@Nullable String kubeconfig, @Nullable String context) {
        this.kubeconfig = kubeconfig;
        this.context = context;
    }

    Answer call(String method, String path, @Nullable JsonNode body) throws StoreException {
        Link linked = linked();
        HttpRequest.Builder request = linked.client
                .newHttpRequestBuilder()
                .uri(linked.base.resolve(path))
                .timeout(DEADLINE.toSeconds(), SECONDS);
        if (body != null) {
            request.method(method, "application/json", body.toString());
        }
        return Deadline.within(DEADLINE, () -> {
            Future<HttpResponse<byte[]>> response = linked.client.sendAsync(request.build(), byte[].class);
            try {
                return Answer.of(response.get());
            } catch (ExecutionException e) {
                String message = "the Kubernetes API at " + linked.base.getAuthority() + ": " + e.getCause();
                throw Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                                .anyMatch(CertificateException.class::isInstance)
                        ? StoreException.permanent(message)
                        : StoreException.temporary(message);
            } finally {
                response.cancel(true);
            }
        });
    }

    void close() {
        Link linked = link;
        if (linked != null) {
            linked.client.close();
        }
    }

    private Link linked() throws StoreException {
        Link linked = link;
        if (linked == null) {
            linked = Deadline.within(DEADLINE.multipliedBy(2), this::link);
            link = linked;
        }
        return linked;
    }

    private Link link() throws StoreException {
        try {
            Config config = config();
            // A write that was sent again after a lost reply would fail its comparison, although it had landed.
            config.setRequestRetryBackoffLimit(0);
            // HTTP/2 would keep a connection that has gone silent, and send every later request into it.
            config.setHttp2Disable(true);
            return new Link(new JdkHttpClientFactory().newBuilder(config).build(), URI.create(config.getMasterUrl()));
        } catch (KubernetesClientException e) {
            throw StoreException.permanent("cannot use the Kubernetes credentials: " + e.getMessage());
        }
    }

    private Config config() throws StoreException {
        Config config = kubeconfig == null
                ? Config.autoConfigure(context)
                : Config.fromKubeconfig(context, Path.of(kubeconfig).toFile());
        // The client would fall back to the current context, or to a default address: either may be another registry.
        String found = config.getCurrentContext() == null
                ? null
                : config.getCurrentContext().getName();
        if (context != null && !context.equals(found)) {
            throw StoreException.permanent("the kubeconfig has no context named " + context);
        }
        if (found == null && config.getAutoOAuthToken() == null) {
            throw StoreException.permanent("found no Kubernetes credentials; mount the pod's service account token, "
                    + "set KUBECONFIG, or add ?kubeconfig=FILE");
        }
        return config;
    }
}
