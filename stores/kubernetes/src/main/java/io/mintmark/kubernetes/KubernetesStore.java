package io.mintmark.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mintmark.internal.net.HttpDate;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Lease object for each key, with the value in an annotation. Leases are made for frequent writes, and a Role for
 * them opens no configuration or secret. Their own fields stay empty, so no controller takes one for expired.
 */
final class KubernetesStore implements Store {
    private static final String REGISTRY_LABEL = "mintmark.io/registry";
    private static final String VALUE_ANNOTATION = "mintmark.io/record";

    private final ApiServer server;
    private final String leases;
    private final String prefix;

    KubernetesStore(ApiServer server, String namespace, String prefix) {
        this.server = server;
        this.leases = "apis/coordination.k8s.io/v1/namespaces/" + namespace + "/leases";
        this.prefix = prefix;
    }

    @Override
    public @Nullable String read(String key) throws StoreException {
        JsonNode lease = lease(key);
        return lease == null ? null : valueOf(lease);
    }

    @Override
    public boolean compareAndSet(String key, @Nullable String expected, String value) throws StoreException {
        if (expected == null) {
            ObjectNode lease = JsonNodeFactory.instance.objectNode();
            lease.put("apiVersion", "coordination.k8s.io/v1").put("kind", "Lease");
            lease.putObject("metadata")
                    .put("name", name(key))
                    .putObject("labels")
                    .put(REGISTRY_LABEL, prefix);
            return write("POST", leases, lease, value);
        }
        // The object goes back with its resourceVersion and its uid. The version alone is not enough: an update of a
        // Lease that has been deleted would create it.
        JsonNode lease = lease(key);
        return lease != null && valueOf(lease).equals(expected) && write("PUT", path(key), lease, value);
    }

    @Override
    public Map<String, String> list() throws StoreException {
        String selector = URLEncoder.encode(REGISTRY_LABEL + "=" + prefix, UTF_8);
        Map<String, String> entries = new HashMap<>();
        for (JsonNode lease : server.call("GET", leases + "?labelSelector=" + selector, null)
                .requireSuccess()
                .path("items")) {
            String name = lease.at("/metadata/name").asText();
            entries.put(name.substring(name.indexOf('.') + 1), valueOf(lease));
        }
        return entries;
    }

    @Override
    public long clockMillis() throws StoreException {
        Answer answer = server.call("GET", path("clock"), null);
        if (!answer.isAbsent()) {
            answer.requireSuccess();
        }
        return HttpDate.millis(answer.date());
    }

    /**
     * The anchor's uid, which changes when the objects are created again from a backup. Nothing that a namespace's Role
     * can read shows a restore of the cluster's own etcd.
     */
    @Override
    public String era(String last) throws StoreException {
        JsonNode anchor = lease(ANCHOR);
        if (anchor == null) {
            compareAndSet(ANCHOR, null, "never rewritten");
            anchor = lease(ANCHOR);
        }
        return anchor == null ? "" : anchor.at("/metadata/uid").asText();
    }

    @Override
    public void close() {
        server.close();
    }

    /** With no resourceVersion in the request, the answer is the most recent one. */
    private @Nullable JsonNode lease(String key) throws StoreException {
        Answer answer = server.call("GET", path(key), null);
        return answer.isAbsent() ? null : answer.requireSuccess();
    }

    private boolean write(String method, String path, JsonNode lease, String value) throws StoreException {
        lease.withObject("/metadata/annotations").put(VALUE_ANNOTATION, value);
        Answer answer = server.call(method, path, lease);
        return !answer.isConflict() && valueOf(answer.requireSuccess()).equals(value);
    }

    /** A Lease without the annotation has an empty value, which is a corrupt record and not an absent one. */
    private static String valueOf(JsonNode lease) {
        return lease.at("/metadata/annotations").path(VALUE_ANNOTATION).asText("");
    }

    private String path(String key) {
        return leases + "/" + name(key);
    }

    private String name(String key) {
        return prefix + "." + key;
    }
}
