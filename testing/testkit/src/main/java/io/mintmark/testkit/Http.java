package io.mintmark.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Map;
import java.util.TreeMap;

/** An HTTP answer, and the plainest way to get one. Status 0 means that there was none. */
public record Http(int status, String body, Map<String, String> headers) {
    public static Http get(String url, String... headers) {
        return send("GET", url, "", headers);
    }

    /** Sends a request with headers given as name, value, name, value. */
    public static Http send(String method, String url, String body, String... headers) {
        try {
            HttpURLConnection connection =
                    (HttpURLConnection) URI.create(url).toURL().openConnection();
            connection.setRequestMethod(method);
            connection.setReadTimeout(20_000);
            for (int i = 0; i < headers.length; i += 2) {
                connection.setRequestProperty(headers[i], headers[i + 1]);
            }
            if (!body.isEmpty()) {
                connection.setDoOutput(true);
                connection.getOutputStream().write(body.getBytes(UTF_8));
            }
            int status = connection.getResponseCode();
            Map<String, String> received = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            for (int i = 1; connection.getHeaderField(i) != null; i++) {
                received.put(connection.getHeaderFieldKey(i), connection.getHeaderField(i));
            }
            try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
                return new Http(status, in == null ? "" : new String(in.readAllBytes(), UTF_8), received);
            }
        } catch (IOException e) {
            return new Http(0, e.toString(), Map.of());
        }
    }

    public JsonObject json() {
        return JsonParser.parseString(body).getAsJsonObject();
    }

    /** A member of the JSON body, as text. */
    public String text(String member) {
        return requireNonNull(json().get(member), body).getAsString();
    }
}
