package io.mintmark.cli;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.jspecify.annotations.Nullable;

/** Holds a result back in a temporary file until it is complete. */
final class DraftFile implements AutoCloseable {
    private static final int COPY_BYTES = 1 << 16;

    private final @Nullable Path target;
    private final Path path;
    private final FileOutputStream stream;

    /** With no target, the result goes to standard output. */
    DraftFile(@Nullable Path target) throws IOException {
        if (target != null
                && Files.exists(target, LinkOption.NOFOLLOW_LINKS)
                && !Files.isRegularFile(target, LinkOption.NOFOLLOW_LINKS)) {
            throw new IllegalArgumentException("--output " + target + " is not a plain file; name one");
        }
        this.target = target;
        try {
            this.path = target == null
                    ? Files.createTempFile("mintmark-", ".partial")
                    : Path.of(target + "." + ProcessHandle.current().pid() + ".partial");
            this.stream = new FileOutputStream(path.toFile());
        } catch (IOException e) {
            throw new IOException("cannot write " + e.getMessage() + "; name another place with --output", e);
        }
        path.toFile().deleteOnExit();
    }

    OutputStream stream() {
        return stream;
    }

    void publish(Output standardOutput) throws IOException {
        if (target != null) {
            stream.getFD().sync();
            stream.close();
            Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
            return;
        }
        try (InputStream in = Files.newInputStream(path)) {
            byte[] piece = new byte[COPY_BYTES];
            for (int count; (count = in.read(piece)) >= 0; ) {
                standardOutput.write(piece, count);
            }
        }
    }

    @Override
    public void close() throws IOException {
        stream.close();
        Files.deleteIfExists(path);
    }
}
