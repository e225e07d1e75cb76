package io.mintmark.cli.export;

import static java.util.Objects.requireNonNull;

import io.mintmark.DecodedId;
import io.mintmark.IdWarning;
import io.mintmark.Layout;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What an audit learns of the IDs that it has read. */
public final class AuditStats {
    private static final long SPARE_BYTES = 64L << 20;
    private static final double BYTES_PER_ID = 8.1;

    private final Layout layout;
    private final Instant now;
    private final long capacity;
    private final Map<Integer, long[]> countByNode = new HashMap<>();
    // Dropped when the heap is too small. The count goes on, to say how large it has to be.
    private @Nullable DuplicateFinder repeats = new DuplicateFinder();
    private long ids;
    private long future;
    private long smallest = Long.MAX_VALUE;
    private long largest;

    public AuditStats(Layout layout, Instant now, long heapBytes) {
        this.layout = layout;
        this.now = now;
        this.capacity = (long) (Math.max(heapBytes - SPARE_BYTES, heapBytes / 4) / BYTES_PER_ID);
    }

    /** Throws {@link IllegalArgumentException} if the ID is not of the layout. */
    public void add(long id) {
        DecodedId decoded = layout.decode(id);
        countByNode.computeIfAbsent(decoded.node(), node -> new long[1])[0]++;
        future += IdWarning.TOO_LATE.appliesTo(decoded, layout, now) ? 1 : 0;
        smallest = Math.min(smallest, id);
        largest = Math.max(largest, id);
        if (++ids > capacity) {
            repeats = null;
        } else {
            requireNonNull(repeats).add(id);
        }
    }

    public long ids() {
        return ids;
    }

    public Report report() throws IOException {
        if (repeats == null) {
            // A twentieth more, since a collector keeps part of the heap for itself.
            long megabytes = (long) ((ids * BYTES_PER_ID + SPARE_BYTES) * 1.05) / (1 << 20) + 1;
            throw new IOException(
                    ids + " IDs need about " + megabytes + " MB; run again with JAVA_OPTS=-Xmx" + megabytes + "m");
        }
        SortedMap<Integer, Long> nodes = new TreeMap<>();
        countByNode.forEach((node, count) -> nodes.put(node, count[0]));
        return new Report(
                ids,
                repeats.find(),
                future,
                ids == 0 ? null : layout.decode(smallest),
                ids == 0 ? null : layout.decode(largest),
                nodes);
    }

    /**
     * The result of an audit.
     *
     * @param future how many IDs are dated more than a minute from now
     * @param nodes how many IDs each node id has made
     */
    public record Report(
            long ids,
            DuplicateFinder.Found duplicates,
            long future,
            @Nullable DecodedId smallest,
            @Nullable DecodedId largest,
            SortedMap<Integer, Long> nodes) {}
}
