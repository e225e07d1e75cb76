package io.mintmark.etcd;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.mintmark.internal.net.HttpDate;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plain keys under a prefix. etcd's own leases are no use here: an expired one forgets its last millisecond. */
final class EtcdStore implements Store {
    private static final String RANGE = "/v3/kv/range";

    private final Cluster cluster;
    private final String prefix;

    EtcdStore(Cluster cluster, String prefix) {
        this.cluster = cluster;
        this.prefix = prefix;
    }

    @Override
    public @Nullable String read(String key) throws StoreException {
        return entries(get(key)).get(key);
    }

    @Override
    public boolean compareAndSet(String key, @Nullable String expected, String value) throws StoreException {
        // A value never equals that of an absent key, so absence is compared as "created at revision 0".
        String condition = expected == null
                ? "\"target\":\"CREATE\",\"create_revision\":\"0\""
                : "\"target\":\"VALUE\",\"value\":\"" + base64(expected) + "\"";
        String transaction = """
                {"compare":[{"key":"%1$s","result":"EQUAL",%2$s}],"success":[{"request_put":{"key":"%1$s","value":"%3$s"}}]}\
                """.formatted(base64(prefix + key), condition, base64(value));
        Cluster.Outcome outcome = cluster.call("/v3/kv/txn", transaction);
        JsonElement succeeded = outcome.answer().body().get("succeeded");
        if (succeeded != null && succeeded.getAsBoolean()) {
            return true;
        }
        if (outcome.repeated()) {
            throw StoreException.temporary("an etcd member gave no answer to a write that it may have made");
        }
        return false;
    }

    @Override
    public Map<String, String> list() throws StoreException {
        // The prefix ends in '/', and '0' is the next character.
        String end = prefix.substring(0, prefix.length() - 1) + "0";
        return entries(cluster.call(RANGE, "{\"key\":\"" + base64(prefix) + "\",\"range_end\":\"" + base64(end) + "\"}")
                .answer());
    }

    @Override
    public long clockMillis() throws StoreException {
        return HttpDate.millis(get("clock").date());
    }

    /**
     * The cluster and its term, which rises at each restart and election, and a lower bound of the log's lead over the
     * revision. A restored snapshot may have the same term again. But it keeps its revision and begins a new log, while
     * otherwise the lead never falls, since a log entry adds at most one revision.
     */
    @Override
    public String era(String last) throws StoreException {
        JsonObject status = status();
        // etcd reads the status's revision before its indexes, and this one is read after them.
        JsonObject later = get(ANCHOR).body().getAsJsonObject("header");
        String term = later.get("cluster_id").getAsString() + "/" + number(later, "raft_term") + "/";
        if (status == null) {
            return term;
        }
        long mostLead = number(status, "raftIndex") - number(status.getAsJsonObject("header"), "revision");
        long leastLead = number(status, "raftAppliedIndex") - number(later, "revision");
        boolean unbroken =
                last.matches(term + "-?\\d{1,18}") && Long.parseLong(last.substring(term.length())) <= mostLead;
        return unbroken ? last : term + leastLead;
    }

    @Override
    public void close() {}

    /** Null if only an administrator may ask, as in etcd 3.6 with authentication on. */
    private @Nullable JsonObject status() throws StoreException {
        try {
            return cluster.call("/v3/maintenance/status", "{}").answer().body();
        } catch (StoreException e) {
            if (String.valueOf(e.getMessage()).contains("permission denied")) {
                return null;
            }
            throw e;
        }
    }

    /** etcd leaves out a zero. */
    private static long number(JsonObject object, String name) {
        return object.has(name) ? object.get(name).getAsLong() : 0;
    }

    private Answer get(String key) throws StoreException {
        return cluster.call(RANGE, "{\"key\":\"" + base64(prefix + key) + "\"}").answer();
    }

    private Map<String, String> entries(Answer range) {
        Map<String, String> entries = new HashMap<>();
        for (JsonElement pair : requireNonNullElse(range.body().getAsJsonArray("kvs"), new JsonArray())) {
            String key = text(pair.getAsJsonObject().get("key")).substring(prefix.length());
            if (!key.contains("/")) { // Deeper keys are another registry's.
                entries.put(key, text(pair.getAsJsonObject().get("value")));
            }
        }
        return entries;
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(ISO_8859_1));
    }

    /** etcd leaves out an empty value. */
    private static String text(@Nullable JsonElement base64) {
        return base64 == null ? "" : new String(Base64.getDecoder().decode(base64.getAsString()), ISO_8859_1);
    }
}
