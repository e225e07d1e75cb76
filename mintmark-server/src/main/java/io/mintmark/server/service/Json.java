package io.mintmark.server.service;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.mintmark.DecodedId;
import io.mintmark.IdFormat;
import io.mintmark.Layout;
import io.mintmark.Refusal;
import io.mintmark.Registry;
import io.mintmark.Status;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The objects that HTTP and the command line share. IDs are strings, since JavaScript rounds numbers of their size. */
public final class Json {
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private Json() {}

    /** A time in UTC, always with three decimals. */
    public static String time(Instant time) {
        return TIME.format(time);
    }

    public static JsonObject decoded(DecodedId id) {
        JsonObject json = new JsonObject();
        json.addProperty("id", IdFormat.DECIMAL.format(id.id()));
        json.addProperty("time", time(id.time()));
        json.addProperty("unixMillis", id.time().toEpochMilli());
        json.addProperty("datacenter", id.datacenter());
        json.addProperty("node", id.node());
        json.addProperty("sequence", id.sequence());
        json.addProperty("base32", IdFormat.BASE32.format(id.id()));
        return json;
    }

    public static JsonObject nodes(Registry.Nodes nodes) {
        JsonArray inUse = new JsonArray();
        for (Registry.Node node : nodes.inUse()) {
            JsonObject entry = new JsonObject();
            entry.addProperty("nodeId", node.nodeId());
            entry.addProperty("datacenter", node.datacenter());
            entry.addProperty("holder", node.holder());
            entry.addProperty("mintUntil", time(node.mintUntil()));
            inUse.add(entry);
        }
        JsonObject freeByDatacenter = new JsonObject();
        nodes.free().forEach((datacenter, count) -> freeByDatacenter.addProperty(datacenter.toString(), count));
        JsonObject json = new JsonObject();
        json.addProperty("registryId", nodes.registry().id());
        json.addProperty("layout", nodes.registry().layout().fields());
        json.add("nodes", inUse);
        json.addProperty(
                "free", nodes.free().values().stream().mapToInt(count -> count).sum());
        json.add("freeByDatacenter", freeByDatacenter);
        return json;
    }

    static JsonObject status(Status status, @Nullable Refusal unreadiness, Layout layout) {
        JsonObject json = new JsonObject();
        json.addProperty("ready", unreadiness == null);
        if (unreadiness != null) {
            json.addProperty("code", unreadiness.reason().toString());
            json.addProperty("detail", unreadiness.detail());
        }
        JsonArray nodeIds = new JsonArray();
        status.nodeIds().forEach(nodeIds::add);
        json.addProperty("datacenter", status.datacenter());
        json.add("nodeIds", nodeIds);
        json.addProperty("holder", status.holder());
        json.addProperty("registryId", status.registryId());
        json.addProperty("mintUntil", status.mintUntil() == null ? null : time(status.mintUntil()));
        json.addProperty("layout", layout.toString());
        json.addProperty("layoutFields", layout.fields());
        return json;
    }
}
