package io.mintmark.internal.layout;

import static java.util.Objects.requireNonNull;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The fields of a layout, and their text form. */
public record LayoutSpec(Field time, Field node, Field sequence, long epochMillis, long tickMillis) {
    private static final String SNOWFLAKE = "time=41,node=10,sequence=12,epoch=2010-11-04T01:42:54.657Z";

    public static final SortedMap<String, String> PRESETS = new TreeMap<>(Map.of(
            "mintmark", SNOWFLAKE,
            "js-safe", "time=40,node=6,sequence=7,epoch=2026-01-01T00:00:00Z",
            "twitter", SNOWFLAKE,
            "discord", "time=42,node=10,sequence=12,epoch=2015-01-01T00:00:00Z",
            "sonyflake", "time=39,sequence=8,node=16,epoch=2014-09-01T00:00:00Z,tick=10ms",
            "instagram", "time=41,node=13,sequence=10,epoch=2011-08-24T21:07:01.721Z",
            "mastodon", "time=48,node=0,sequence=16,epoch=1970-01-01T00:00:00Z",
            "tsid", "time=42,node=10,sequence=12,epoch=2020-01-01T00:00:00Z"));

    private static final List<String> REQUIRED = List.of("time", "node", "sequence", "epoch");

    // Any tick in seconds has to read back in milliseconds.
    private static final Pattern TICK = Pattern.compile("([1-9]\\d{0,8}(?=ms)|[1-9]\\d{0,5})(ms|s)");
    private static final int MAX_COUNTER_BITS = 30;
    private static final int MAX_TEXT_LENGTH = 200;

    /** A run of bits, {@code shift} places above the lowest. */
    public record Field(String name, int bits, int shift) {
        public long in(long id) {
            return (id >>> shift) & ((1L << bits) - 1);
        }
    }

    public int bits() {
        return time.bits + node.bits + sequence.bits;
    }

    public static LayoutSpec parse(String text) {
        Map<String, String> parts = parts(text);
        int timeBits = bits(parts, "time", 1, 62);
        int nodeBits = bits(parts, "node", 0, MAX_COUNTER_BITS);
        int sequenceBits = bits(parts, "sequence", 0, MAX_COUNTER_BITS);
        int shift = timeBits + nodeBits + sequenceBits;
        if (shift > Long.SIZE) {
            throw invalid("its fields have " + shift + " bits; an ID has at most 64");
        }
        Map<String, Integer> widths = Map.of("time", timeBits, "node", nodeBits, "sequence", sequenceBits);
        Map<String, Field> fields = new HashMap<>();
        for (String name : parts.keySet()) {
            Integer width = widths.get(name);
            if (width != null) {
                shift -= width;
                fields.put(name, new Field(name, width, shift));
            }
        }
        long tickMillis = tickMillis(parts.getOrDefault("tick", "1ms"));
        if (tickMillis > 1L << (62 - timeBits)) {
            throw invalid("time=" + timeBits + " spans more than 2^62 ms at this tick; use fewer bits");
        }
        return new LayoutSpec(
                requireNonNull(fields.get("time")),
                requireNonNull(fields.get("node")),
                requireNonNull(fields.get("sequence")),
                epochMillis(requireNonNull(parts.get("epoch"))),
                tickMillis);
    }

    private static Map<String, String> parts(String text) {
        if (text.length() > MAX_TEXT_LENGTH || text.chars().anyMatch(c -> c < ' ' || c > '~')) {
            throw invalid("it must be at most " + MAX_TEXT_LENGTH + " printable ASCII characters");
        }
        if (!text.contains("=")) {
            throw invalid("'" + text + "' is none of " + String.join(", ", PRESETS.keySet()) + ", nor fields such as "
                    + SNOWFLAKE);
        }
        Map<String, String> parts = new LinkedHashMap<>();
        for (String part : text.split(",", -1)) {
            String[] pair = part.split("=", 2);
            String name = pair[0].strip();
            if (pair.length != 2 || !(REQUIRED.contains(name) || name.equals("tick"))) {
                throw invalid("'" + part + "' is not time=, node=, sequence=, epoch= or tick=");
            }
            if (parts.put(name, pair[1].strip()) != null) {
                throw invalid(name + " is given twice");
            }
        }
        for (String name : REQUIRED) {
            if (!parts.containsKey(name)) {
                throw invalid(name + "= is missing; write it like " + SNOWFLAKE);
            }
        }
        return parts;
    }

    private static int bits(Map<String, String> parts, String name, int least, int most) {
        String text = requireNonNull(parts.get(name));
        int bits = text.matches("\\d{1,2}") ? Integer.parseInt(text) : -1;
        if (bits < least || bits > most) {
            throw invalid(name + "=" + text + " is not a number of bits from " + least + " to " + most);
        }
        return bits;
    }

    private static long tickMillis(String text) {
        Matcher tick = TICK.matcher(text);
        if (!tick.matches()) {
            throw invalid("tick=" + text + " is not a duration such as 1ms, 10ms or 1s");
        }
        return Long.parseLong(tick.group(1)) * (tick.group(2).equals("s") ? 1000 : 1);
    }

    private static long epochMillis(String text) {
        String problem = "epoch=" + text
                + " is not a whole millisecond from 1970 to 9999 with an offset, such as 2026-01-01T00:00:00Z";
        try {
            OffsetDateTime epoch = OffsetDateTime.parse(text).withOffsetSameInstant(ZoneOffset.UTC);
            if (epoch.getYear() < 1970 || epoch.getYear() > 9999 || epoch.getNano() % 1_000_000 != 0) {
                throw invalid(problem);
            }
            return epoch.toInstant().toEpochMilli();
        } catch (DateTimeException e) {
            throw invalid(problem);
        }
    }

    private static IllegalArgumentException invalid(String problem) {
        return new IllegalArgumentException("not a layout: " + problem);
    }

    @Override
    public String toString() {
        // A field of no bits shares its shift with the one above it.
        Comparator<Field> highToLow = Comparator.comparingInt(field -> -(2 * field.shift + field.bits));
        return Stream.of(time, node, sequence)
                        .sorted(highToLow)
                        .map(field -> field.name + "=" + field.bits)
                        .collect(Collectors.joining(","))
                + ",epoch=" + Instant.ofEpochMilli(epochMillis)
                + (tickMillis == 1 ? "" : ",tick=" + tickMillis + "ms");
    }
}
