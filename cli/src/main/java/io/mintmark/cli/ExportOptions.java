package io.mintmark.cli;

import io.mintmark.IdFormat;
import io.mintmark.cli.export.IdColumn;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to read IDs from a file. */
final class ExportOptions extends LayoutOption {
    /** Hears that a piece of the input has been dealt with, before the next is waited for. */
    interface Pause {
        void between(long bytesRead) throws IOException;
    }

    @Option(
            names = "--column",
            paramLabel = "NAME",
            description = "The column of a CSV or TSV file that holds the IDs (default: id, or else one ID a line).")
    private @Nullable String column;

    @Option(
            names = "--format",
            paramLabel = "decimal|base32",
            description = "How the IDs are written (default: digits alone are decimal).")
    @Nullable
    IdFormat format;

    /** Reads a file, or standard input if it is named {@code -}. */
    void read(String file, Main streams, IdColumn.Listener listener, Pause pause) throws IOException {
        try (InputStream in = open(file, streams, pause)) {
            IdColumn.read(in, column, format, listener);
        }
    }

    static InputStream open(String file, Main streams, Pause pause) {
        return new FilterInputStream(file.equals("-") ? streams.in : open(file)) {
            private long bytesRead;

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                pause.between(bytesRead);
                int count = super.read(into, offset, length);
                bytesRead += Math.max(count, 0);
                return count;
            }
        };
    }

    private static InputStream open(String file) {
        try {
            return new FileInputStream(file);
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + e.getMessage(), e);
        }
    }
}
