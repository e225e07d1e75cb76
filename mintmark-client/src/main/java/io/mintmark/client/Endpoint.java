package io.mintmark.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.mintmark.Era;
import io.mintmark.Layout;
import io.mintmark.store.RegistryUrl;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP calls to one box. They block, on {@link HttpURLConnection}: unlike the newer client's, its time-outs run on
 * the monotonic clock, and it needs no threads of its own.
 */
final class Endpoint {
    static final int MOST_IDS_PER_REQUEST = 10_000;

    private static final int LONGEST_BODY_BYTES = 1 << 20;

    /**
     * What a box says of itself.
     *
     * @param origin null until it has reached its registry
     * @param unreadiness null if it can mint
     */
    record Report(
            @Nullable Origin origin,
            @Nullable Era era,
            String version,
            @Nullable Trouble unreadiness) {}

    private final String base;
    private final int timeoutMillis;
    private final @Nullable String token;
    private final @Nullable SSLSocketFactory tls;

    Endpoint(String base, Duration timeout, @Nullable String token, @Nullable SSLSocketFactory tls) {
        this.base = base;
        this.timeoutMillis = (int) timeout.toMillis();
        this.token = token;
        this.tls = tls;
    }

    /** Checks a box's URL, and returns it in the one spelling that tells a repeat. */
    static String base(String url) {
        String text = url.strip().replaceFirst("/+$", "");
        try {
            URI uri = new URI(text);
            if (text.matches("(?i)https?://[^?#@]+") && uri.getHost() != null && uri.getPort() <= 65_535) {
                return text;
            }
        } catch (URISyntaxException e) {
            // Reported below, without any password.
        }
        throw new IllegalArgumentException(
                "'" + new RegistryUrl(url) + "' is not a box's URL; write it like http://HOST:7410");
    }

    Report report() throws Trouble {
        JsonObject status = object(get("/v1/status", "application/json"));
        try {
            Origin origin = text(status, "registryId").isEmpty()
                    ? null
                    : new Origin(
                            Integer.parseInt(text(status, "datacenter")),
                            text(status, "registryId"),
                            Layout.parse(text(status, "layout")));
            boolean ready = origin != null && text(status, "ready").equals("true");
            return new Report(
                    origin, era(status), text(status, "version"), ready ? null : problem(status, "not ready"));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new Trouble("its status is not a Mintmark box's: " + e.getMessage());
        }
    }

    BoxReport describe() {
        try {
            Report report = report();
            Origin origin = report.origin;
            return new BoxReport(
                    base,
                    origin == null
                            ? null
                            : new BoxReport.Identity(
                                    report.version,
                                    origin.datacenter(),
                                    origin.registryId(),
                                    origin.layout(),
                                    report.era),
                    report.unreadiness == null ? null : report.unreadiness.getMessage());
        } catch (Trouble trouble) {
            return new BoxReport(base, null, trouble.getMessage());
        }
    }

    /** The box refuses if it no longer has this origin, as after a restart that was too quick to notice. */
    long[] ids(int count, Origin origin) throws Trouble {
        String lines = get(
                "/v1/ids?count=" + count + "&datacenter=" + origin.datacenter() + "&registry="
                        + URLEncoder.encode(origin.registryId(), UTF_8),
                "text/plain");
        long[] ids = new long[count];
        int start = 0;
        try {
            for (int i = 0; i < count; i++) {
                int end = lines.indexOf('\n', start); // A last line with no end may have lost digits.
                ids[i] = Long.parseLong(lines, start, end, 10);
                start = end + 1;
            }
            return ids;
        } catch (NumberFormatException | IndexOutOfBoundsException e) {
            throw new Trouble("its answer is not the " + count + " IDs that were asked for");
        }
    }

    private String get(String path, String accept) throws Trouble {
        try {
            HttpURLConnection connection =
                    (HttpURLConnection) URI.create(base + path).toURL().openConnection();
            if (tls != null && connection instanceof HttpsURLConnection secure) {
                secure.setSSLSocketFactory(tls);
            }
            connection.setConnectTimeout(timeoutMillis);
            connection.setReadTimeout(timeoutMillis);
            connection.setUseCaches(false);
            connection.setInstanceFollowRedirects(false);
            connection.setRequestProperty("Accept", accept);
            if (token != null) {
                connection.setRequestProperty("Authorization", "Bearer " + token);
            }
            int status = connection.getResponseCode();
            try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
                String body = in == null ? "" : new String(in.readNBytes(LONGEST_BODY_BYTES), UTF_8);
                if (status != 200) {
                    throw problem(object(body), "HTTP " + status);
                }
                return body;
            }
        } catch (IOException e) {
            throw new Trouble(
                    e instanceof UnknownHostException
                            ? "unknown host"
                            : requireNonNullElse(e.getMessage(), e.toString()));
        }
    }

    private static @Nullable Era era(JsonObject status) {
        return status.get("era") instanceof JsonObject era
                ? new Era(
                        text(era, "name"),
                        Instant.parse(text(era, "since")),
                        Instant.parse(text(era, "checked")),
                        text(era, "move").isEmpty() ? null : text(era, "move"))
                : null;
    }

    private static Trouble problem(JsonObject body, String otherwise) {
        return text(body, "code").isEmpty()
                ? new Trouble(otherwise)
                : new Trouble(text(body, "code"), text(body, "detail"));
    }

    private static JsonObject object(String json) {
        try {
            return JsonParser.parseString(json) instanceof JsonObject object ? object : new JsonObject();
        } catch (JsonParseException e) {
            return new JsonObject();
        }
    }

    private static String text(JsonObject object, String member) {
        JsonElement value = object.get(member);
        return value != null && value.isJsonPrimitive() ? value.getAsString() : "";
    }

    @Override
    public String toString() {
        return base;
    }
}
