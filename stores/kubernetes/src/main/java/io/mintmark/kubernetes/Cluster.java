package io.mintmark.kubernetes;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.mintmark.internal.net.Endpoint;
import io.mintmark.store.StoreException;
import java.net.URI;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cluster, and keeps a link to it whose credentials are up to date. It stays with the context and the server
 * that it found first, since any other may be another registry.
 */
final class Cluster {
    final URI base;
    final Endpoint endpoint;
    private final @Nullable String kubeconfig;
    private final @Nullable String context;
    private volatile Link link;

    /** This may run a login plug-in, as {@link #reload} may. */
    static Cluster find(@Nullable String kubeconfig, @Nullable String context) throws StoreException {
        return explained(() -> new Cluster(kubeconfig, config(kubeconfig, context)));
    }

    private Cluster(@Nullable String kubeconfig, Config config) {
        this.kubeconfig = kubeconfig;
        context = contextOf(config);
        base = URI.create(config.getMasterUrl());
        // The HTTP client would ask for the certificate of a name in its URI, in place of the configured one.
        endpoint = new Endpoint(base.getAuthority(), !Link.hasServerName(config));
        link = Link.open(config, Credentials.of(config), endpoint.host());
    }

    Link link() {
        return link;
    }

    /** Reads the credentials again, and returns whether they have changed. If that fails, the old ones stay. */
    boolean reload() throws StoreException {
        return explained(() -> {
            Config config = config(kubeconfig, context);
            if (!config.getMasterUrl().equals(link.config().getMasterUrl())) {
                throw new IllegalArgumentException("they are now for " + config.getMasterUrl()
                        + ", which may be another registry; if it is the same one, restart");
            }
            Credentials credentials = Credentials.of(config);
            boolean changed = !credentials.equals(link.credentials());
            if (changed) {
                connect(config, credentials);
            }
            return changed;
        });
    }

    void dropConnections() {
        connect(link.config(), link.credentials());
    }

    private synchronized void connect(Config config, Credentials credentials) {
        Link old = link;
        link = Link.open(config, credentials, endpoint.host());
        old.client().close();
    }

    private static Config config(@Nullable String kubeconfig, @Nullable String context) {
        Config config = Credentials.parse(() -> kubeconfig == null
                ? Config.autoConfigure(context)
                : Config.fromKubeconfig(context, Path.of(kubeconfig).toFile()));
        // The client would fall back to the current context, or to a default address: either may be another registry.
        if (context != null && !context.equals(contextOf(config))) {
            throw new IllegalArgumentException("the kubeconfig has no context named " + context);
        }
        if (contextOf(config) == null && config.getAutoOAuthToken() == null) {
            throw new IllegalArgumentException(
                    "found none; mount the pod's service account token, set KUBECONFIG, or add ?kubeconfig=FILE");
        }
        return config;
    }

    private static @Nullable String contextOf(Config config) {
        NamedContext current = config.getCurrentContext();
        return current == null ? null : current.getName();
    }

    private static <T> T explained(Supplier<T> work) throws StoreException {
        String failed = "cannot use the Kubernetes credentials: ";
        try {
            return work.get();
        } catch (IllegalArgumentException e) {
            throw StoreException.permanent(failed + e.getMessage(), e);
        } catch (KubernetesClientException e) {
            throw StoreException.permanent(
                    failed + requireNonNullElse(e.getCause(), e).getMessage(), e);
        }
    }
}
