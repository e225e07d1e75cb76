package io.mintmark.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.mintmark.Era;
import io.mintmark.Layout;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.DateTimeException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The two requests that the client makes of a box, and what their answers mean. */
final class BoxApi {
    static final int MAX_IDS_PER_REQUEST = 10_000;

    private BoxApi() {}

    static BoxStatus status(Connection connection, long deadlineNanos) throws IOException, ServerException {
        Response response = connection.get("/v1/status", "application/json", deadlineNanos);
        JsonObject status = object(body(response));
        try {
            FleetIdentity identity = text(status, "registryId").isEmpty()
                    ? null
                    : new FleetIdentity(
                            Integer.parseInt(text(status, "datacenter")),
                            text(status, "registryId"),
                            Layout.parse(text(status, "layout")));
            boolean ready = identity != null && text(status, "ready").equals("true");
            return new BoxStatus(
                    identity,
                    era(status),
                    text(status, "version"),
                    ready ? null : problem(status, "not ready"),
                    response.keepsConnection(),
                    System.nanoTime());
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new ServerException(
                    ServerException.Kind.FAILED, "its status is not a Mintmark box's: " + e.getMessage(), e);
        }
    }

    /** A box with another identity refuses, so none slips in by a quick restart or through a proxy. */
    static void askForIds(Connection connection, int count, FleetIdentity identity, long deadlineNanos)
            throws IOException, ServerException {
        connection.send(
                "/v1/ids?count=" + count + "&datacenter=" + identity.datacenter() + "&registry="
                        + URLEncoder.encode(identity.registryId(), UTF_8),
                "text/plain",
                deadlineNanos);
    }

    /** Accepts only exactly so many positive IDs in ascending order. */
    static long[] ids(Response response, int count) throws ServerException {
        String lines = new String(body(response), ISO_8859_1);
        long[] ids = new long[count];
        int start = 0;
        try {
            for (int i = 0; i < count; i++) {
                int end = lines.indexOf('\n', start); // A last line with no end may have lost digits.
                ids[i] = Long.parseLong(lines, start, end, 10);
                if (ids[i] <= (i == 0 ? 0 : ids[i - 1])) {
                    throw new ServerException("its answer has IDs that are not positive and ascending");
                }
                start = end + 1;
            }
            if (start == lines.length()) {
                return ids;
            }
        } catch (NumberFormatException | IndexOutOfBoundsException e) {
            // Reported below, without the other side's text.
        }
        throw new ServerException("its answer is not the " + count + " IDs that were asked for");
    }

    private static byte[] body(Response response) throws ServerException {
        if (response.status() != 200) {
            throw problem(object(response.body()), "HTTP " + response.status());
        }
        return response.body();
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

    private static ServerException problem(JsonObject body, String otherwise) {
        return text(body, "code").isEmpty()
                ? new ServerException(otherwise)
                : ServerException.reported(text(body, "code"), text(body, "detail"));
    }

    private static JsonObject object(byte[] json) {
        try {
            return JsonParser.parseString(new String(json, UTF_8)) instanceof JsonObject object
                    ? object
                    : new JsonObject();
        } catch (JsonParseException e) {
            if (e.getCause() instanceof OutOfMemoryError full) {
                throw full; // Gson wraps it, but it is no fault of the box.
            }
            return new JsonObject();
        }
    }

    private static String text(JsonObject object, String member) {
        JsonElement value = object.get(member);
        return value != null && value.isJsonPrimitive() ? value.getAsString() : "";
    }
}
