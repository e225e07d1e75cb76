package io.mintmark.testkit;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Marks a test class that fills the CPUs. Such classes take turns, even when they are in different modules. */
public final class HeavyLoad implements BeforeAllCallback {
    private static final Duration TURN_TIMEOUT = Duration.ofMinutes(15);

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        Path file = Files.createDirectories(Project.file("target")).resolve("heavy-load.lock");
        FileChannel channel = FileChannel.open(file, CREATE, WRITE);
        // JUnit closes the channel after the class, which releases the lock.
        context.getStore(ExtensionContext.Namespace.create(HeavyLoad.class)).put(file, channel);
        Await.until("no other heavy test runs", TURN_TIMEOUT, () -> {
            try {
                return channel.tryLock() != null;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
