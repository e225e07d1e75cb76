package io.mintmark.server.service;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.mintmark.Alarm;
import io.mintmark.DecodedId;
import io.mintmark.Era;
import io.mintmark.IdFormat;
import io.mintmark.IdRange;
import io.mintmark.Layout;
import io.mintmark.Mintmark;
import io.mintmark.Refusal;
import io.mintmark.Registry;
import io.mintmark.Settling;
import io.mintmark.Status;
import io.mintmark.Totals;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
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

    public static JsonObject decoded(ExplainedId explained) {
        DecodedId id = explained.id();
        JsonObject json = new JsonObject();
        json.addProperty("id", IdFormat.DECIMAL.format(id.id()));
        json.addProperty("time", time(id.time()));
        json.addProperty("unixMillis", id.time().toEpochMilli());
        json.addProperty("datacenter", id.datacenter());
        json.addProperty("node", id.node());
        json.addProperty("sequence", id.sequence());
        json.addProperty("base32", IdFormat.BASE32.format(id.id()));
        if (!explained.warnings().isEmpty()) {
            json.add("warnings", array(explained.warnings(), warning -> new JsonPrimitive(warning.message())));
        }
        return json;
    }

    public static JsonObject range(IdRange range) {
        JsonObject json = new JsonObject();
        json.addProperty("fromId", Long.toString(range.fromId()));
        json.addProperty("toId", Long.toString(range.toId()));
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
            entry.addProperty("reserved", node.reserved());
            inUse.add(entry);
        }

        JsonObject json = new JsonObject();
        json.addProperty("registryId", nodes.registry().id());
        json.addProperty("layout", nodes.registry().layout().fields());
        json.add("nodes", inUse);
        json.addProperty(
                "free", nodes.free().values().stream().mapToInt(count -> count).sum());
        json.add("freeByDatacenter", counts(nodes.free()));
        json.add("corrupt", array(nodes.corrupt(), JsonPrimitive::new));
        return json;
    }

    static JsonObject status(Mintmark box, @Nullable Refusal notReadyReason, List<Alarm> alarms) {
        Status status = box.status();
        Totals totals = box.totals();
        Layout layout = box.layout();
        JsonObject json = new JsonObject();
        json.addProperty("ready", notReadyReason == null);
        if (notReadyReason != null) {
            json.addProperty("code", notReadyReason.reason().toString());
            json.addProperty("detail", notReadyReason.detail());
        }

        json.addProperty("datacenter", status.datacenter());
        json.add("nodeIds", array(status.nodeIds(), JsonPrimitive::new));
        json.addProperty("holder", status.holder());
        json.addProperty("registryId", status.registryId());
        json.addProperty("registry", status.registry());
        json.add("era", era(status.era()));
        json.addProperty("registryCreated", status.registryCreated() == null ? null : time(status.registryCreated()));
        json.add("settling", settling(status.settling()));
        json.addProperty("mintUntil", status.mintUntil() == null ? null : time(status.mintUntil()));
        json.addProperty("layout", layout.toString());
        json.addProperty("layoutFields", layout.fields());
        json.addProperty("layoutEnd", time(layout.end()));
        json.addProperty("version", Mintmark.version());
        json.addProperty("leaseMillis", status.lease().toMillis());
        json.addProperty("leaseRemainingMillis", status.leaseRemaining().toMillis());
        json.addProperty(
                "clockOffsetMillis",
                status.clockOffset() == null ? null : status.clockOffset().toMillis());
        json.addProperty("minted", totals.ids());
        json.add("refusals", counts(new TreeMap<>(totals.refusals())));
        json.add("alarms", array(alarms, Json::alarm));
        return json;
    }

    public static JsonObject check(Registry.Check check) {
        JsonObject json = new JsonObject();
        json.addProperty("check", check.name());
        json.addProperty("ok", check.holds());
        json.addProperty("detail", check.detail());
        return json;
    }

    private static @Nullable JsonObject era(@Nullable Era era) {
        if (era == null) {
            return null;
        }
        JsonObject json = new JsonObject();
        json.addProperty("name", era.name());
        json.addProperty("since", time(era.since()));
        json.addProperty("checked", time(era.checked()));
        json.addProperty("move", era.move());
        return json;
    }

    private static @Nullable JsonObject settling(@Nullable Settling settling) {
        if (settling == null) {
            return null;
        }
        JsonObject json = new JsonObject();
        json.addProperty("until", time(settling.until()));
        json.addProperty("reason", settling.reason());
        return json;
    }

    private static JsonObject alarm(Alarm alarm) {
        JsonObject json = new JsonObject();
        json.addProperty("kind", alarm.kind().toString());
        json.addProperty("time", time(alarm.time()));
        json.addProperty("message", alarm.message());
        return json;
    }

    public static JsonObject counts(Map<?, ? extends Number> counts) {
        JsonObject json = new JsonObject();
        counts.forEach((key, count) -> json.addProperty(key.toString(), count));
        return json;
    }

    public static <T> JsonArray array(List<T> items, Function<T, JsonElement> form) {
        JsonArray json = new JsonArray();
        items.forEach(item -> json.add(form.apply(item)));
        return json;
    }
}
