package io.mintmark.etcd;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import io.mintmark.store.HttpDate;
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

    @Override
    public void close() {}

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
