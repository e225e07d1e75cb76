package io.mintmark.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** The wall clock of one child JVM, stepped with libfaketime. Its monotonic clock, and the machine's, stay as they are. */
public final class SteppedClock {
    private final Path library = findLibrary();
    private final Path offsetFile;

    public SteppedClock(Path folder) {
        offsetFile = folder.resolve("clock-" + UUID.randomUUID());
        set(Duration.ZERO);
    }

    /** Sets how far the child's clock is ahead of the machine's. */
    public void set(Duration offset) {
        try {
            Path draft = Files.writeString(
                    Path.of(offsetFile + ".draft"), String.format(Locale.ROOT, "%+.3f%n", offset.toMillis() / 1000.0));
            Files.move(draft, offsetFile, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Map<String, String> environment() {
        return Map.of(
                "LD_PRELOAD", library.toString(),
                "FAKETIME_TIMESTAMP_FILE", offsetFile.toString(),
                "FAKETIME_NO_CACHE", "1",
                "FAKETIME_DONT_FAKE_MONOTONIC", "1",
                "FAKETIME_FORCE_MONOTONIC_FIX", "0"); // Without this the JVM's timed waits spin.
    }

    private static Path findLibrary() {
        // The library without "MT" invents steps in a program with threads.
        return Stream.of("lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu", "lib64", "lib", "local/lib")
                .map(folder -> Path.of("/usr", folder, "faketime", "libfaketimeMT.so.1"))
                .filter(Files::exists)
                .findFirst()
                .orElseThrow(() -> Programs.missing("libfaketime", "apt-get install faketime"));
    }
}
