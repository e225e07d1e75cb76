package io.mintmark;

import static java.util.Objects.requireNonNullElse;

import io.mintmark.internal.layout.LayoutSpec;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How the bits of an ID divide into time, node id and sequence. The default is:
 *
 * <pre>0 | 41 bits of milliseconds since 2010-11-04T01:42:54.657Z | 1 bit data centre | 9 bits node | 12 bits sequence</pre>
 *
 * <p>Any layout decodes. A layout mints if it is time, node, sequence, in that order, with a tick of 1 ms.
 */
public final class Layout {
    /** 1,024 node ids with 4,096 IDs a millisecond each, until the year 2080. */
    public static final Layout DEFAULT = parse("mintmark");

    /** 53 bits, which a JavaScript number holds exactly: 64 node ids with 128 IDs a millisecond each, until 2060. */
    public static final Layout JS_SAFE = parse("js-safe");

    // A claim looks at every node id of its data centre.
    private static final int MAX_MINTING_NODE_BITS = 16;

    private final LayoutSpec spec;
    private final String fields;
    private final String name;

    private Layout(LayoutSpec spec, @Nullable String preset) {
        this.spec = spec;
        this.fields = spec.toString();
        this.name = requireNonNullElse(preset, fields);
    }

    /**
     * Reads the name of a preset, or fields from high bits to low, as in {@code
     * time=41,node=10,sequence=12,epoch=2010-11-04T01:42:54.657Z,tick=1ms}. The tick may be left out.
     *
     * @throws IllegalArgumentException if the text is neither
     */
    public static Layout parse(String text) {
        String name = text.strip().toLowerCase(Locale.ROOT);
        String preset = LayoutSpec.PRESETS.get(name);
        LayoutSpec spec = LayoutSpec.parse(preset == null ? name : preset);
        return new Layout(spec, preset == null ? null : name);
    }

    /**
     * Splits an ID into its fields.
     *
     * @throws IllegalArgumentException if the ID is negative or has more bits than this layout
     */
    public DecodedId decode(long id) {
        if (Long.SIZE - Long.numberOfLeadingZeros(IdFormat.requireId(id)) > spec.bits()) {
            throw new IllegalArgumentException(
                    id + " is too large for the " + spec.bits() + " bits of layout " + this + "; name its own layout");
        }
        int node = (int) spec.node().in(id);
        int datacenter = nodeBits() == 0 ? 0 : node >> (nodeBits() - 1);
        return new DecodedId(id, timeOf(spec.time().in(id)), datacenter, node, (int)
                spec.sequence().in(id));
    }

    /**
     * The bounds of the IDs dated from {@code from} up to but not including {@code to}, clamped to the layout's life.
     * Past its end the bound is at most {@link Long#MAX_VALUE}.
     *
     * @throws IllegalArgumentException if {@code to} is before {@code from}, or time is not the layout's highest field
     */
    public IdRange range(Instant from, Instant to) {
        if (spec.time().shift() + spec.time().bits() != spec.bits()) {
            throw new IllegalArgumentException(
                    "time is not the highest field of layout " + this + ", so a time span is no range of its IDs");
        }
        if (to.isBefore(from)) {
            throw new IllegalArgumentException(
                    "the span ends at " + to + ", before it begins at " + from + "; swap the two");
        }
        return new IdRange(firstIdFrom(from), firstIdFrom(to));
    }

    /** The first moment that an ID can be dated. */
    public Instant epoch() {
        return timeOf(0);
    }

    /** The last moment that an ID can be dated. */
    public Instant end() {
        return timeOf(spec.time().in(Long.MAX_VALUE));
    }

    /** The width of the node field, data centre included. */
    public int nodeBits() {
        return spec.node().bits();
    }

    /** The width of the sequence field. */
    public int sequenceBits() {
        return spec.sequence().bits();
    }

    /** How many node ids each of the two data centres owns. */
    public int nodeIdsPerDatacenter() {
        return (1 << nodeBits()) / 2;
    }

    /** The fields in the form that {@link #parse} reads, the same for every spelling of this layout. */
    public String fields() {
        return fields;
    }

    void requireMintable() {
        boolean inOrder = spec.sequence().shift() == 0 && spec.node().shift() == sequenceBits();
        if (!inOrder
                || spec.tickMillis() != 1
                || spec.bits() == Long.SIZE
                || nodeBits() < 1
                || nodeBits() > MAX_MINTING_NODE_BITS) {
            throw new InvalidOptionException(
                    "layout",
                    "layout " + this + " only decodes; to mint, use mintmark, js-safe, or "
                            + "time, node (1 to 16 bits) and sequence in that order, in at most 63 bits, with a tick of 1ms");
        }
    }

    private long firstIdFrom(Instant time) {
        if (time.isAfter(end())) {
            return spec.bits() < Long.SIZE - 1 ? 1L << spec.bits() : Long.MAX_VALUE;
        }
        if (!time.isAfter(epoch())) {
            return 0;
        }
        long ticksBefore = (time.minusNanos(1).toEpochMilli() - spec.epochMillis()) / spec.tickMillis();
        return (ticksBefore + 1) << spec.time().shift();
    }

    private Instant timeOf(long ticks) {
        return Instant.ofEpochMilli(spec.epochMillis() + ticks * spec.tickMillis());
    }

    /** Layouts are equal if their fields are, whatever their names. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Layout layout && spec.equals(layout.spec);
    }

    @Override
    public int hashCode() {
        return spec.hashCode();
    }

    /** The preset's name, or else the fields. */
    @Override
    public String toString() {
        return name;
    }
}
