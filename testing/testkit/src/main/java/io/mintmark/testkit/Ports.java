package io.mintmark.testkit;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Hands out loopback ports below the kernel's ephemeral range, so that a restarted server finds its port still free. A
 * port belongs to one JVM until that JVM ends, as the tests of several modules run at once.
 */
public final class Ports {
    private static final int FIRST = 12_000;
    private static final int COUNT = 20_000;
    private static final AtomicInteger NEXT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));
    private static final FileChannel CLAIMS = openClaims();

    private Ports() {}

    public static int free() {
        for (int tries = 0; tries < COUNT; tries++) {
            int port = FIRST + NEXT.getAndIncrement() % COUNT;
            if (claim(port)) {
                return port;
            }
        }
        throw new IllegalStateException("no free port");
    }

    /** Locks the port's byte in a file that all JVMs share, then checks that nothing listens on the port. */
    static boolean claim(int port) {
        try {
            if (CLAIMS.tryLock(port, 1, false) == null) {
                return false;
            }
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
            return true;
        } catch (BindException | OverlappingFileLockException inUse) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static FileChannel openClaims() {
        // Not java.io.tmpdir, which differs between JVMs.
        Path file = Path.of("/tmp", "mintmark-ports-" + System.getProperty("user.name"));
        try {
            return FileChannel.open(file, CREATE, WRITE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
