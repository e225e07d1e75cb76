package io.mintmark.cli.export;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A file's header: the first row that, under one of the separators, has the wanted column.
 *
 * @param line 0 if the file is a plain list
 */
record CsvHeader(String name, char separator, long line, int index, List<String> cells) {
    static final int MAX_ROW_LENGTH = 1 << 22;
    static final int BUFFER_BYTES = 1 << 16;

    // A tab comes first, since it is the least likely to cut a single column in two.
    private static final String SEPARATORS = "\t,;";
    private static final String WRAPPING = " \t\u00A0\uFEFF\"'=,;";
    // A plain list's line is one cell, so its separator is one that text does not have.
    private static final CsvHeader ABSENT = new CsvHeader("id", '\0', 0, 0, List.of("id"));

    boolean isAbsent() {
        return line == 0;
    }

    int width() {
        return cells.size();
    }

    boolean has(String column) {
        return cells.stream().map(CsvHeader::bare).anyMatch(column::equalsIgnoreCase);
    }

    /** The part of the file in which to look. For a plain list it ends at the first number, as somebody may be typing. */
    static byte[] readHead(InputStream in, @Nullable String column) throws IOException {
        ByteArrayOutputStream head = new ByteArrayOutputStream();
        boolean inWords = false;
        for (int next; head.size() < BUFFER_BYTES && (next = in.read()) >= 0; ) {
            head.write(next);
            if (column == null && !inWords && next >= '0' && next <= '9') {
                break;
            }
            inWords = next != '\n' && next != '\r' && (inWords || (next >= 'A' && next <= 'z'));
        }
        return head.toByteArray();
    }

    static CsvHeader find(byte[] head, @Nullable String column) {
        String name = bare(requireNonNullElse(column, ABSENT.name));
        Optional<CsvHeader> found = SEPARATORS
                .chars()
                .mapToObj(separator -> under((char) separator, head, name))
                .flatMap(Optional::stream)
                .min(Comparator.comparingLong(CsvHeader::line).thenComparingInt(header -> -header.width()));
        if (found.isEmpty() && column != null) {
            throw new IllegalArgumentException("no row of the first " + BUFFER_BYTES / 1024 + " KB has a column named '"
                    + name + "' between commas, semicolons or tabs; check --column");
        }
        return found.orElse(ABSENT);
    }

    static Iterable<CsvRecord> rows(InputStream in, char separator) {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .detectBomHeader(true)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .allowExtraCharsAfterClosingQuote(true)
                .maxBufferSize(MAX_ROW_LENGTH)
                .ofCsvRecord(in);
    }

    /** A cell without the white space, quotes and formula sign that people and spreadsheets put around a value. */
    static String bare(String cell) {
        int start = 0;
        int end = cell.length();
        while (start < end && WRAPPING.indexOf(cell.charAt(start)) >= 0) {
            start++;
        }
        while (start < end && WRAPPING.indexOf(cell.charAt(end - 1)) >= 0) {
            end--;
        }
        return cell.substring(start, end);
    }

    /** Even in base32, an ID starts with a digit. Words around a long number are a bad ID, and no title. */
    static boolean isWords(String cell) {
        return !cell.isEmpty() && !cell.matches("(?sU)[-+]?\\d.*|.*\\d{15}.*");
    }

    private static Optional<CsvHeader> under(char separator, byte[] head, String name) {
        for (CsvRecord row : rows(new ByteArrayInputStream(head), separator)) {
            int[] matches = IntStream.range(0, row.getFieldCount())
                    .filter(index -> bare(row.getField(index)).equalsIgnoreCase(name))
                    .toArray();
            if (matches.length > 1) {
                throw new IllegalArgumentException("line " + row.getStartingLineNumber() + " has " + matches.length
                        + " columns named '" + name + "'; rename all but one");
            }
            if (matches.length == 1) {
                return Optional.of(
                        new CsvHeader(name, separator, row.getStartingLineNumber(), matches[0], row.getFields()));
            }
        }
        return Optional.empty();
    }
}
