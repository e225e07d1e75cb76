package io.mintmark.cli.export;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.mintmark.IdFormat;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Reads a list with one ID a line, or one column of a CSV or TSV file, as people and spreadsheets save them. */
public final class IdColumn {
    /** Hears each row that is not blank, with the number of its line. */
    public interface Listener {
        void id(long id, long line) throws IOException;

        void bad(String problem, long line);
    }

    private final CsvHeader header;
    private final @Nullable IdFormat format;
    private final Listener listener;
    private boolean started;
    private @Nullable CsvRecord title;

    private IdColumn(CsvHeader header, @Nullable IdFormat format, Listener listener) {
        this.header = header;
        this.format = format;
        this.listener = listener;
    }

    /**
     * Reads to the end. With no column's name, it is {@code id} if there is one, and otherwise the whole line.
     *
     * @throws IllegalArgumentException if the column is not found, or a row is too long
     */
    public static void read(InputStream source, @Nullable String column, @Nullable IdFormat format, Listener listener)
            throws IOException {
        InputStream in = new BufferedInputStream(source, CsvHeader.BUFFER_BYTES);
        byte[] head = CsvHeader.readHead(in, column);
        new IdColumn(CsvHeader.find(head, column), format, listener)
                .readRows(new SequenceInputStream(new ByteArrayInputStream(head), in));
    }

    private void readRows(InputStream in) throws IOException {
        long line = 0;
        try {
            for (CsvRecord row : CsvHeader.rows(in, header.separator())) {
                line = row.getStartingLineNumber();
                if (line > header.line()) {
                    readRow(row);
                }
            }
        } catch (CsvParseException e) {
            throw new IllegalArgumentException("the row after line " + line + " is longer than "
                    + CsvHeader.MAX_ROW_LENGTH + " characters; look for a quote that is not closed");
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        if (!started && title != null) {
            parse(title); // Words with nothing under them were no title, but a mistake.
        }
    }

    private void readRow(CsvRecord row) throws IOException {
        String cell = cellOf(row);
        if (cell.isEmpty() ? isBlank(row, 0) : cell.equalsIgnoreCase(header.name())) {
            return; // Files that were joined repeat their header.
        }
        if (!started && header.isAbsent() && CsvHeader.isWords(cell)) {
            title = row;
            return;
        }
        started = true;
        parse(row);
    }

    private void parse(CsvRecord row) throws IOException {
        long line = row.getStartingLineNumber();
        String cell = cellOf(row);
        // A stray separator may have cut the ID short, or moved another number into its place.
        if (!isBlank(row, header.width()) || (header.isAbsent() && hasCells(cell))) {
            listener.bad(
                    header.isAbsent()
                            ? "it has several cells; name the IDs' column with --column"
                            : "it has more cells than the header",
                    line);
            return;
        }
        if (cell.isEmpty()) {
            listener.bad("its cell in the column '" + header.name() + "' is empty", line);
            return;
        }
        long id;
        try {
            id = (format == null ? IdFormat.of(cell) : format).parse(cell);
        } catch (IllegalArgumentException e) {
            listener.bad(String.valueOf(e.getMessage()), line);
            return;
        }
        listener.id(id, line);
    }

    /** A comma in a spreadsheet's 2,13879E+18 parts nothing. */
    private static boolean hasCells(String line) {
        return (line.indexOf(',') >= 0 || line.indexOf(';') >= 0 || line.indexOf('\t') >= 0)
                && !line.matches("\\d,\\d+[eE]\\+?\\d+");
    }

    private String cellOf(CsvRecord row) {
        return header.index() < row.getFieldCount() ? CsvHeader.bare(row.getField(header.index())) : "";
    }

    private static boolean isBlank(CsvRecord row, int fromIndex) {
        for (int i = fromIndex; i < row.getFieldCount(); i++) {
            if (!CsvHeader.bare(row.getField(i)).isEmpty()) {
                return false;
            }
        }
        return true;
    }
}
