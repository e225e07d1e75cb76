package io.mintmark.cli.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import io.mintmark.Backfill;
import io.mintmark.server.service.TimeParser;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Copies a CSV or TSV file, and adds a last column with an ID for the time in each row.
 *
 * <p>Each byte is read as one character and written back as it was. So the other cells keep their encoding, and nobody
 * has to know it.
 */
public final class CsvBackfill {
    private static final int BATCH_ROWS = 512;

    // The reader takes the end of the file for a closing quote. Only if none is open is this a row of its own.
    private static final char END = '\0';

    /** Hears of a row that gets no ID. */
    public interface Problems {
        void add(String problem, long line);
    }

    private final CsvHeader header;
    private final char separator;
    private final String idColumn;
    private final InputStream in;
    private final RowCopier row;

    // The rows that wait for their IDs.
    private final List<Instant> times = new ArrayList<>();
    private final long[] lines = new long[BATCH_ROWS];
    private final int[] gaps = new int[BATCH_ROWS];

    private long rowCount;

    /**
     * Reads as far as the header.
     *
     * @throws IllegalArgumentException if the file has no such column, or has the new one already
     */
    public CsvBackfill(InputStream source, String column, String idColumn) throws IOException {
        InputStream rest = new BufferedInputStream(source, CsvHeader.BUFFER_BYTES);
        byte[] head = CsvHeader.readHead(rest, column);
        if (new String(head, 0, Math.min(head.length, 4), ISO_8859_1).contains("\0")) {
            throw new IllegalArgumentException("it is UTF-16, compressed or not text; save it as plain CSV in UTF-8");
        }
        if (head.length == 0) {
            throw new IllegalArgumentException("it is empty");
        }
        this.header = CsvHeader.find(head, column);
        if (header.has(idColumn)) {
            throw new IllegalArgumentException(
                    "it has a column named '" + idColumn + "' already; name the new one with --id-column");
        }
        this.separator = header.width() == 1 ? ',' : header.separator();
        this.idColumn = idColumn;
        this.row = new RowCopier(separator, header.index(), header.width());
        this.in = new SequenceInputStream(Collections.enumeration(
                List.of(new ByteArrayInputStream(head), rest, new ByteArrayInputStream(("\n" + END).getBytes(UTF_8)))));
    }

    /** How many rows have an ID so far. */
    public long rowCount() {
        return rowCount;
    }

    /** Copies the file. If there was a problem, what was written is of no use. */
    public void copyTo(OutputStream out, Backfill backfill, ZoneId zone, Problems problems) throws IOException {
        CsvReader<RowCopier> rows = CsvReader.builder()
                .fieldSeparator(separator)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .maxBufferSize(CsvHeader.MAX_ROW_LENGTH)
                .build(row, in, ISO_8859_1);
        long lastLine = 0;
        try {
            for (RowCopier each : rows) {
                lastLine = each.isOnly(END) ? 0 : each.line();
                try {
                    finishRow(zone);
                } catch (IllegalArgumentException e) {
                    problems.add(String.valueOf(e.getMessage()), each.line());
                    each.drop();
                }
                if (times.size() == BATCH_ROWS || each.length() > CsvHeader.BUFFER_BYTES) {
                    writeBatch(out, backfill, problems);
                }
            }
        } catch (CsvParseException e) {
            problems.add(
                    "it has text after a closing quote, or a quote that is not closed; inside quotes, write a quote as two",
                    row.line());
            return;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        writeBatch(out, backfill, problems);
        if (lastLine != 0) {
            problems.add("it has a quote that is not closed", lastLine);
        }
    }

    private void finishRow(ZoneId zone) {
        if (row.line() < header.line()) {
            row.end();
        } else if (row.line() == header.line()) {
            row.endWith(separator + idColumn);
        } else {
            String time = CsvHeader.bare(row.wantedCell());
            if (row.isBlank() || row.isOnly(END) || time.equalsIgnoreCase(header.name())) {
                row.drop(); // Files that were joined repeat their header.
            } else if (row.isTooWide()) {
                throw new IllegalArgumentException("it has more cells than the header");
            } else if (time.isEmpty() || time.equals("\\N") || time.equals("NULL")) {
                throw new IllegalArgumentException(
                        "it has no time in the column '" + header.name() + "'; give it one, or remove the row");
            } else {
                times.add(TimeParser.parseIn(time, zone));
                lines[times.size() - 1] = row.line();
                gaps[times.size() - 1] = row.endWithGap();
            }
        }
    }

    private void writeBatch(OutputStream out, Backfill backfill, Problems problems) throws IOException {
        long[] ids;
        try {
            ids = backfill.nextIds(times);
        } catch (IllegalArgumentException batchFailure) {
            // Again one by one, to name every bad row.
            ids = new long[times.size()];
            for (int i = 0; i < ids.length; i++) {
                try {
                    ids[i] = backfill.nextId(times.get(i));
                } catch (IllegalArgumentException e) {
                    problems.add(String.valueOf(e.getMessage()), lines[i]);
                }
            }
        }
        row.writeTo(out, gaps, ids);
        rowCount += ids.length;
        times.clear();
    }
}
