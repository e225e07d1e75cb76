package io.mintmark.kubernetes;

import static java.util.Objects.requireNonNullElse;

import io.mintmark.store.RegistryUrl;
import io.mintmark.store.Store;
import io.mintmark.store.StoreProvider;
import io.mintmark.store.UrlOptions;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes {@code kubernetes://} URLs work. It is enough to have this module on the class path. */
public final class KubernetesProvider implements StoreProvider {
    private static final String LABEL = "[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?";
    private static final Pattern FORM =
            Pattern.compile("//(?<namespace>" + LABEL + ")(?:/(?<prefix>" + LABEL + "))?/?(?:\\?(?<query>.*))?");

    @Override
    public String scheme() {
        return "kubernetes";
    }

    @Override
    public Store open(RegistryUrl url) {
        Matcher parts = FORM.matcher(url.afterScheme());
        if (!parts.matches()) {
            throw new IllegalArgumentException("write it like kubernetes://NAMESPACE or kubernetes://NAMESPACE/PREFIX, "
                    + "each of at most 63 lower-case letters, digits and hyphens");
        }
        String query = parts.group("query");
        UrlOptions options = new UrlOptions(
                query == null ? List.of() : List.of(query.split("&", -1)), List.of("kubeconfig", "context"));
        return new KubernetesStore(
                new ApiServer(options.get("kubeconfig"), options.get("context")),
                parts.group("namespace"),
                requireNonNullElse(parts.group("prefix"), "mintmark"));
    }
}
