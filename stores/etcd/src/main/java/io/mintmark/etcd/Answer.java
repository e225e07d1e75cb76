package io.mintmark.etcd;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import io.mintmark.store.StoreException;
import java.net.http.HttpResponse;

/**
 * One member's answer to one request.
 *
 * @param body empty if it was no JSON object
 * @param date the member's clock, as an HTTP date
 */
record Answer(int status, JsonObject body, String error, String date) {
    /** With that flag, etcd's usual port speaks only gRPC. */
    static final String HTTP_PORT = "that the port is one of --listen-client-http-urls, if etcd has that flag";

    private static final int MAX_ERROR_LENGTH = 200;

    static Answer of(HttpResponse<String> response) {
        JsonObject body = jsonOf(response.body());
        String error = body.get("message") instanceof JsonPrimitive message ? message.getAsString() : response.body();
        return new Answer(
                response.statusCode(),
                body,
                error.substring(0, Math.min(error.length(), MAX_ERROR_LENGTH))
                        .replaceAll("\\p{Cc}", " ")
                        .strip(),
                response.headers().firstValue("Date").orElse(""));
    }

    /** Tokens expire, and also lapse when any user or role changes. */
    boolean rejectsToken() {
        return status == 401 || (status != 200 && error.contains("revision of auth store is old"));
    }

    Answer requireSuccess() throws StoreException {
        // Without this check, any web server's empty answer would read as "no such key".
        if (status == 200 && body.has("header")) {
            return this;
        }
        if (error.contains("database space exceeded")) {
            throw StoreException.permanent(
                    "etcd is full, since it keeps every old revision by default; compact and defragment "
                            + "it, run etcdctl alarm disarm, and start it with --auto-compaction-retention=1h");
        }
        // The JSON API is a gateway, which logs in to its own member with the member's certificate.
        if (status == 503 && !error.startsWith("etcdserver:") && error.matches(".*(connection|tls:).*")) {
            throw StoreException.temporary(
                    error + " (HTTP 503); if this lasts, etcd's JSON API cannot reach its own member: "
                            + "with --client-cert-auth, etcd's own certificate must allow clientAuth and be signed by its --trusted-ca-file");
        }
        if (status >= 500 || status == 408 || status == 429) {
            throw StoreException.temporary(error + " (HTTP " + status + ")");
        }
        if (error.startsWith("etcdserver:") || error.startsWith("auth:")) {
            throw StoreException.permanent(error
                    + "; check the URL's user and password, and that the user's role may read and write the prefix");
        }
        if (error.contains("CommonName")) {
            throw StoreException.permanent(
                    "with authentication on, etcd's JSON API takes no client certificate that has a common name; issue one without");
        }
        throw StoreException.permanent("not an answer of etcd's JSON API (HTTP " + status + " " + error
                + "); check the port, whether it needs ?tls=true, that etcd is 3.4 or later with its gRPC gateway on, and "
                + HTTP_PORT);
    }

    private static JsonObject jsonOf(String text) {
        try {
            return JsonParser.parseString(text) instanceof JsonObject object ? object : new JsonObject();
        } catch (JsonParseException e) {
            return new JsonObject();
        }
    }
}
