package io.mintmark.server.cli;

import java.io.IOException;
import java.io.Writer;

/** Standard output. A full disk is an error; a reader that has had enough, as {@code head} has, is not. */
final class Output {
    /** The reader closed the pipe. */
    static final class Closed extends IOException {
        private static final long serialVersionUID = 1;
    }

    private final Writer writer;

    Output(Writer writer) {
        this.writer = writer;
    }

    void line(CharSequence text) throws IOException {
        try {
            writer.append(text).append('\n');
        } catch (IOException e) {
            throw explained(e);
        }
    }

    void flush() throws IOException {
        try {
            writer.flush();
        } catch (IOException e) {
            throw explained(e);
        }
    }

    private static IOException explained(IOException e) {
        return "Broken pipe".equals(e.getMessage())
                ? new Closed()
                : new IOException("cannot write the output: " + e.getMessage(), e);
    }
}
