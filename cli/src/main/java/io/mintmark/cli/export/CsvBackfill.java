package io.mintmark.cli.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Copies a CSV or TSV file, and adds a last column with an ID for the time in each row.
 *
 * <p>Each byte is read as one character and written back as it was. So the other cells keep their encoding, and nobody
 * has to know it.
 */
public final class CsvBackfill {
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

    /**
     * Copies the file. If there was a problem, what was written is of no use.
     *
     * @param ids gives an ID for the text of a time, or throws {@link IllegalArgumentException}
     */
    public void copyTo(OutputStream out, ToLongFunction<String> ids, Problems problems) throws IOException {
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
                    finishRow(ids);
                } catch (IllegalArgumentException e) {
                    problems.add(String.valueOf(e.getMessage()), each.line());
                    each.drop();
                }
                each.writeIfOver(CsvHeader.BUFFER_BYTES, out);
            }
        } catch (CsvParseException e) {
            problems.add(
                    "it has text after a closing quote, or a quote that is not closed; inside quotes, write a quote as two",
                    row.line());
            return;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        if (lastLine != 0) {
            problems.add("it has a quote that is not closed", lastLine);
        }
        row.writeIfOver(0, out);
    }

    private void finishRow(ToLongFunction<String> ids) {
        if (row.line() < header.line()) {
            row.end();
        } else if (row.line() == header.line()) {
            row.endWith(idColumn);
        } else {
            String time = CsvHeader.bare(row.wantedCell());
            if (row.isBlank() || row.isOnly(END) || time.equalsIgnoreCase(header.name())) {
                row.drop(); // Files that were joined repeat their header.
            } else if (row.isTooWide()) {
                throw new IllegalArgumentException("it has more cells than the header");
            } else if (time.isEmpty() || time.equals("\\N") || time.equals("NULL")) {
                throw new IllegalArgumentException(
                        "it has no time in the column '" + header.name() + "'; give it one, as with COALESCE");
            } else {
                row.endWith(Long.toString(ids.applyAsLong(time)));
            }
        }
    }
}
