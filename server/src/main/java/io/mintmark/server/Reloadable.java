package io.mintmark.server;

import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is read from files, and read again when they change. If they cannot be used, the old value stays. */
final class Reloadable<T> implements Supplier<T> {
    private static final Logger LOG = System.getLogger("io.mintmark");

    private final String name;
    private final List<Path> files;
    private final Supplier<T> reader;
    private volatile T value;
    private volatile @Nullable String failure;
    private List<String> versionsRead;
    private List<String> versionsSeen;

    /** The reader throws {@link IllegalArgumentException} for files that cannot be used, and so does this. */
    Reloadable(String name, List<Path> files, Supplier<T> reader) {
        this.name = name;
        this.files = files;
        this.reader = reader;
        this.versionsRead = versions();
        this.versionsSeen = versionsRead;
        this.value = reader.get();
    }

    @Override
    public T get() {
        return value;
    }

    boolean isFailing() {
        return failure != null;
    }

    /** Reloads files that have changed, once they have stood still since the last poll: half a token is a weak one. */
    synchronized void poll() {
        List<String> before = versionsSeen;
        versionsSeen = versions();
        if (versionsSeen.equals(before) && (isFailing() || !versionsSeen.equals(versionsRead))) {
            reload();
        }
    }

    synchronized void reload() {
        versionsRead = versions();
        try {
            value = reader.get();
            failure = null;
            LOG.log(Level.INFO, "reloaded " + name);
        } catch (IllegalArgumentException e) {
            if (!Objects.equals(failure, e.getMessage())) {
                LOG.log(Level.ERROR, "cannot reload " + name + ", so nothing changes: " + e.getMessage());
            }
            failure = String.valueOf(e.getMessage());
        }
    }

    private List<String> versions() {
        return files.stream().map(Reloadable::versionOf).toList();
    }

    /** It follows links, which Kubernetes swaps. A pipe can be read only once, so it never changes. */
    private static String versionOf(Path path) {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            return file.isRegularFile() ? file.fileKey() + " " + file.lastModifiedTime() + " " + file.size() : "";
        } catch (IOException e) {
            return "missing";
        }
    }
}
