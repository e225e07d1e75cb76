package io.mintmark.cli;

import io.mintmark.Backfill;
import io.mintmark.Registry;
import io.mintmark.RegistryException;
import io.mintmark.cli.export.CsvBackfill;
import io.mintmark.server.service.TimeParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "backfill",
        description = "Prints a CSV file again with a new column of IDs, each dated by a time in its row. The times "
                + "must be older than the registry. If any row is bad, it prints nothing.")
final class BackfillCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "A CSV or TSV file with a header; - is standard input.")
    private String file = "";

    @Option(names = "--column", paramLabel = "NAME", required = true, description = "The column that holds the times.")
    private String column = "";

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "For times with no offset, such as Europe/Paris or +08:00 (default: UTC).")
    private @Nullable String zone;

    @Option(names = "--id-column", paramLabel = "NAME", description = "The name of the new column (default: id).")
    private String idColumn = "id";

    @Option(
            names = "--output",
            paramLabel = "FILE",
            description = "Write to this file, which appears only when it is complete (default: standard output).")
    private @Nullable Path output;

    @Option(
            names = "--before",
            paramLabel = "TIME",
            description = "For a registry that does not know when it was made: no box had ever run before this time.")
    private @Nullable String before;

    @Option(
            names = "--ignore-above",
            description = "Allow times up to the bound of init --above, because those older IDs are used elsewhere.")
    private boolean ignoreAbove;

    @Mixin
    private FleetOptions options = new FleetOptions();

    private @Nullable CsvBackfill reading;
    private long badRows;

    @Override
    int run(Main streams) throws IOException {
        if (!idColumn.matches("[^,;\"\\p{Cc}]+")) {
            throw new IllegalArgumentException("--id-column needs a name with no comma, semicolon, tab or quote");
        }
        ZoneId fallback = TimeParser.zone(zone);
        Instant limit = before == null ? null : TimeParser.parseIn(before, fallback);
        try (Registry registry = options.builder().openRegistry();
                InputStream in =
                        ExportOptions.open(file, streams, new Progress(streams.err, file, "rows", this::rows, true));
                DraftFile draft = new DraftFile(output)) {
            CsvBackfill csv = readHeader(in);
            reading = csv;
            Backfill backfill = registry.backfill(limit, ignoreAbove);
            boolean complete = false;
            try {
                csv.copyTo(draft.stream(), backfill, fallback, this::onBadRow);
                complete = badRows == 0;
            } catch (OutOfMemoryError e) {
                throw new IOException(
                        "the heap is full after " + rows()
                                + " rows; split the file, or set JAVA_OPTS=-Xmx to 32 bytes a row",
                        e);
            } finally {
                Progress.erase(streams.err);
                if (!complete || rows() == 0) {
                    discard(backfill);
                }
            }
            if (!complete) {
                throw new IllegalArgumentException(
                        "nothing was written, because " + badRows + (badRows == 1 ? " row is bad" : " rows are bad"));
            }
            draft.publish(streams.out);
            streams.err.println(summary(backfill));
        }
        return 0;
    }

    private CsvBackfill readHeader(InputStream in) throws IOException {
        try {
            return new CsvBackfill(in, column, idColumn);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
        }
    }

    private long rows() {
        return reading == null ? 0 : reading.rowCount();
    }

    private void onBadRow(String problem, long line) {
        Progress.reportBadRow(streams().err, file, line, problem, ++badRows);
    }

    /** No ID has left the draft, which is deleted. A failure here must not hide the one that led to it. */
    private void discard(Backfill backfill) {
        try {
            backfill.discard();
        } catch (RegistryException e) {
            streams()
                    .err
                    .println(Logs.warning(
                            "the past of node id " + backfill.nodeId() + " stays taken: " + e.getMessage()));
        }
    }

    private String summary(Backfill backfill) {
        String given =
                String.format(Locale.ROOT, "mintmark: %,d rows have IDs of node id %d", rows(), backfill.nodeId());
        return backfill.lateCount() == 0
                ? given + ", each dated at its time"
                : String.format(
                        Locale.ROOT,
                        "%s; %,d found their millisecond full, and are dated up to %,dms later",
                        given,
                        backfill.lateCount(),
                        backfill.maxLateness().toMillis());
    }
}
