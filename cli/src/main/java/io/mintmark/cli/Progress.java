package io.mintmark.cli;

import java.io.File;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.function.LongSupplier;

/** Shows on standard error how far a long file has been read, and its bad rows. */
final class Progress implements ExportOptions.Pause {
    private static final int MAX_BAD_ROWS_SHOWN = 100;
    private static final long STEP_BYTES = 16 << 20;
    private static final String ERASE_LINE = "\r\033[K";

    private final PrintWriter err;
    private final String file;
    private final String unit;
    private final LongSupplier count;
    private final boolean alsoInLogs;
    private long shownBytes;

    /** On a terminal it rewrites one line. With {@code alsoInLogs} it prints lines elsewhere, ever further apart. */
    Progress(PrintWriter err, String file, String unit, LongSupplier count, boolean alsoInLogs) {
        this.err = err;
        this.file = file;
        this.unit = unit;
        this.count = count;
        this.alsoInLogs = alsoInLogs;
    }

    static void erase(PrintWriter err) {
        if (isTerminal()) {
            err.append(ERASE_LINE).flush();
        }
    }

    /** Shows a bad row, unless its number among them is too high. */
    static void reportBadRow(PrintWriter err, String file, long line, String problem, long number) {
        if (number <= MAX_BAD_ROWS_SHOWN) {
            erase(err);
            err.println("mintmark: " + file + ": line " + line + ": " + problem
                    + (number == MAX_BAD_ROWS_SHOWN ? " (further ones are only counted)" : ""));
        }
    }

    @Override
    public void between(long bytesRead) {
        if (bytesRead - shownBytes >= Math.max(STEP_BYTES, isTerminal() ? 0 : shownBytes / 4)) {
            shownBytes = bytesRead;
            long size = new File(file).length();
            String text = String.format(Locale.ROOT, "%,d %s read", count.getAsLong(), unit)
                    + (size == 0 ? "" : ", " + 100 * bytesRead / size + "% of " + file);
            if (isTerminal()) {
                err.append(ERASE_LINE).append(text).flush();
            } else if (alsoInLogs) {
                err.println("mintmark: " + text);
            }
        }
    }

    /** The launcher says whether standard error is a terminal; Java cannot tell. */
    private static boolean isTerminal() {
        return Boolean.getBoolean("mintmark.terminal");
    }
}
