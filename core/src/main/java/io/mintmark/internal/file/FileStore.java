package io.mintmark.internal.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.internal.clock.Clock;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each key as a file. A write replaces the file by a rename, so readers need no lock and a crash leaves the old
 * value or the new one. Writers take turns through a lock on a file that is never renamed.
 *
 * <p>Each write touches the lock file, and notes its change time in the era's file. No copy can set a change time, so
 * the two disagree once the folder is put back, whole or file by file.
 */
public final class FileStore implements Store {
    private static final String LOCK_FILE = ".lock";
    private static final String ERA_FILE = "ERA";
    private static final String DRAFT_FILE = ".draft";
    private static final long LOCK_TIMEOUT_NANOS = SECONDS.toNanos(3);
    private static final long LOCK_POLL_NANOS = MILLISECONDS.toNanos(1);
    private static final int MAX_VALUE_BYTES = 4096;
    private static final boolean UNIX = File.separatorChar == '/';

    private final Path folder;
    private final Clock clock;

    public FileStore(Path folder, Clock clock) {
        this.folder = folder.toAbsolutePath();
        this.clock = clock;
    }

    @Override
    public @Nullable String read(String key) throws StoreException {
        try {
            return valueOf(folder.resolve(key));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public boolean compareAndSet(String key, @Nullable String expected, String value) throws StoreException {
        return locked(lockFile -> {
            if (!Objects.equals(valueOf(folder.resolve(key)), expected)) {
                return false;
            }
            stamp(lockFile, currentEra(lockFile));
            replace(folder.resolve(key), value);
            return true;
        });
    }

    @Override
    public String era(String last) throws StoreException {
        return locked(this::currentEra);
    }

    @Override
    public Map<String, String> list() throws StoreException {
        Map<String, String> entries = new HashMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "[a-z0-9]*")) {
            for (Path file : files) {
                String value = Files.isRegularFile(file) ? valueOf(file) : null;
                if (value != null) {
                    entries.put(file.getFileName().toString(), value);
                }
            }
            return entries;
        } catch (NoSuchFileException e) {
            return Map.of();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public long clockMillis() {
        return clock.wallMillis();
    }

    @Override
    public boolean isLocal() {
        return true;
    }

    @Override
    public void close() {}

    private <T> T locked(Work<T> work) throws StoreException {
        try {
            createFolder(folder);
            // Closing any channel on the lock file drops the whole process's lock, so a JVM opens one at a time. An
            // interned string is a monitor that copies of this class in other class loaders share.
            synchronized (("io.mintmark.file " + folder.toRealPath()).intern()) {
                try (FileChannel lockFile = FileChannel.open(
                        folder.resolve(LOCK_FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                    lock(lockFile);
                    return work.run(lockFile);
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private String currentEra(FileChannel lockFile) throws IOException {
        String suffix = " " + lockChangeTime();
        String noted = valueOf(folder.resolve(ERA_FILE));
        if (noted != null && noted.endsWith(suffix)) {
            return noted.substring(0, noted.indexOf(' '));
        }
        String era = UUID.randomUUID().toString();
        stamp(lockFile, era);
        return era;
    }

    /** Not forced to disk: a stamp that a crash loses only begins a new era. */
    private void stamp(FileChannel lockFile, String era) throws IOException {
        lockFile.write(ByteBuffer.allocate(1), 0);
        Path draft = Files.writeString(folder.resolve(DRAFT_FILE), era + " " + lockChangeTime() + "\n", ISO_8859_1);
        Files.move(draft, folder.resolve(ERA_FILE), StandardCopyOption.ATOMIC_MOVE);
    }

    private Object lockChangeTime() throws IOException {
        return Files.getAttribute(folder.resolve(LOCK_FILE), UNIX ? "unix:ctime" : "creationTime");
    }

    private void lock(FileChannel lockFile) throws IOException, StoreException {
        long sinceNanos = clock.monotonicNanos();
        while (lockFile.tryLock() == null) {
            if (clock.monotonicNanos() - sinceNanos > LOCK_TIMEOUT_NANOS) {
                throw StoreException.temporary(
                        "another process holds " + folder.resolve(LOCK_FILE) + " and may be frozen");
            }
            LockSupport.parkNanos(LOCK_POLL_NANOS);
        }
    }

    private void replace(Path file, String value) throws IOException {
        Path draft = folder.resolve(DRAFT_FILE);
        Files.writeString(draft, value + "\n", ISO_8859_1);
        force(draft, StandardOpenOption.WRITE);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        forceFolder(folder);
    }

    /** Creates the folder durably: one that a power cut took away would take its records along. */
    private static void createFolder(Path folder) throws IOException {
        Path parent = folder.getParent();
        if (parent != null && !Files.isDirectory(folder)) {
            createFolder(parent);
            Files.createDirectories(folder);
            forceFolder(parent);
        }
    }

    private static void forceFolder(Path folder) throws IOException {
        if (UNIX) {
            force(folder, StandardOpenOption.READ);
        }
    }

    private static void force(Path path, StandardOpenOption mode) throws IOException {
        try (FileChannel channel = FileChannel.open(path, mode)) {
            channel.force(true);
        }
    }

    private static @Nullable String valueOf(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(MAX_VALUE_BYTES), ISO_8859_1).strip();
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    private StoreException failure(IOException e) {
        String cause = e instanceof AccessDeniedException ? e.getMessage() + ": Permission denied" : e.getMessage();
        return StoreException.permanent(
                "cannot use the folder " + folder + " as a registry (" + cause
                        + "); make it writable, or name another registry, as file:PATH",
                e);
    }

    private interface Work<T> {
        T run(FileChannel lockFile) throws IOException;
    }
}
