package io.mintmark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;

/**
 * Standard output, written in whole lines so that a log line cannot land inside an ID. A full disk is an error; a reader
 * that has had enough, as {@code head} has, is not.
 */
final class Output {
    private static final int BUFFER_CHARS = 60_000;

    /** The reader closed the pipe. */
    static final class Closed extends IOException {
        private static final long serialVersionUID = 1;
    }

    private final OutputStream stream;
    private final StringBuilder lines = new StringBuilder();

    Output(OutputStream stream) {
        this.stream = stream;
    }

    void line(String text) throws IOException {
        if (lines.append(text).append('\n').length() > BUFFER_CHARS) {
            flush();
        }
    }

    void flush() throws IOException {
        byte[] bytes = lines.toString().getBytes(UTF_8);
        lines.setLength(0);
        write(bytes, bytes.length);
    }

    void write(byte[] bytes, int count) throws IOException {
        try {
            stream.write(bytes, 0, count);
        } catch (IOException e) {
            throw "Broken pipe".equals(e.getMessage())
                    ? new Closed()
                    : new IOException("cannot write the output: " + e.getMessage(), e);
        }
    }
}
