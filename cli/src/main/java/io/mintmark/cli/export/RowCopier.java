package io.mintmark.cli.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.RecordType;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * Copies each row into a buffer as it is read, one byte for each character, and picks out one cell. A cell that had
 * quotes keeps them, and no other gets any: to PostgreSQL, that is the difference between an empty text and NULL.
 */
final class RowCopier extends CsvCallbackHandler<RowCopier> {
    private final char separator;
    private final int wantedIndex;
    private final int width;

    private final StringBuilder text = new StringBuilder();
    private byte[] bytes = new byte[2 * CsvHeader.BUFFER_BYTES];
    private int length;
    private int rowStart;
    private int endOfWidth;
    private int cellCount;
    private int lastFilledCell;
    private long line;
    private String wantedCell = "";

    RowCopier(char separator, int wantedIndex, int width) {
        this.separator = separator;
        this.wantedIndex = wantedIndex;
        this.width = width;
    }

    /** Where the row starts. */
    long line() {
        return line;
    }

    String wantedCell() {
        return wantedCell;
    }

    boolean isBlank() {
        return lastFilledCell == 0;
    }

    boolean isTooWide() {
        return lastFilledCell > width;
    }

    boolean isOnly(char symbol) {
        return length == rowStart + 1 && bytes[rowStart] == symbol;
    }

    void drop() {
        length = rowStart;
    }

    void endWith(String suffix) {
        byte[] added = suffix.getBytes(UTF_8);
        reserve(added.length);
        System.arraycopy(added, 0, bytes, length, added.length);
        length += added.length;
        end();
    }

    void end() {
        reserve(1);
        bytes[length++] = '\n';
    }

    /** Ends the row with an empty cell after exactly as many as the header has, and returns that cell's place. */
    int endWithGap() {
        length = endOfWidth;
        reserve(width);
        for (int cells = Math.min(cellCount, width); cells <= width; cells++) {
            bytes[length++] = (byte) separator;
        }
        end();
        return length - 1;
    }

    int length() {
        return length;
    }

    /** Writes all rows that have ended, with an ID put into each gap, and empties the buffer. */
    void writeTo(OutputStream out, int[] gaps, long[] ids) throws IOException {
        text.setLength(0);
        String rows = new String(bytes, 0, length, ISO_8859_1);
        int from = 0;
        for (int i = 0; i < ids.length; i++) {
            text.append(rows.substring(from, gaps[i])).append(ids[i]);
            from = gaps[i];
        }
        out.write(text.append(rows.substring(from)).toString().getBytes(ISO_8859_1));
        length = 0;
        rowStart = 0;
    }

    @Override
    protected void beginRecord(long startingLine) {
        line = startingLine;
        rowStart = length;
        cellCount = 0;
        lastFilledCell = 0;
        wantedCell = "";
    }

    @Override
    protected void addField(char[] chars, int offset, int count, boolean quoted) {
        reserve(2 * count + 3);
        byte[] into = bytes;
        int at = length;
        if (cellCount > 0) {
            into[at++] = (byte) separator;
        }
        if (quoted) {
            into[at++] = '"';
        }
        int start = at;
        boolean filled = false;
        for (int i = offset; i < offset + count; i++) {
            char next = chars[i];
            filled |= next != ' ';
            into[at++] = (byte) next;
            if (quoted && next == '"') {
                into[at++] = '"';
            }
        }
        if (cellCount++ == wantedIndex) {
            wantedCell = new String(into, start, at - start, UTF_8);
        }
        if (quoted) {
            into[at++] = '"';
        }
        length = at;
        lastFilledCell = filled ? cellCount : lastFilledCell;
        endOfWidth = cellCount <= width ? at : endOfWidth;
    }

    @Override
    protected RecordType getRecordType() {
        return cellCount == 0 ? RecordType.EMPTY : RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
        return cellCount;
    }

    @Override
    protected RowCopier buildRecord() {
        return this;
    }

    @Override
    protected void setComment(char[] chars, int offset, int count) {}

    @Override
    protected void setEmpty() {}

    private void reserve(int count) {
        if (length + count > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * (length + count));
        }
    }
}
