package io.mintmark.testkit;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Finds the outside programs that tests need. A missing one skips the test, or fails it when CI is true. */
public final class Programs {
    private Programs() {}

    public static String find(String name, String howToInstall) {
        String path = requireNonNullElse(System.getenv("PATH"), "") + File.pathSeparator + "/usr/sbin";
        return Stream.of(path.split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> missing(name, howToInstall))
                .toString();
    }

    public static RuntimeException missing(String name, String howToInstall) {
        String message = name + " is not installed; install it with: " + howToInstall;
        if ("true".equals(System.getenv("CI"))) {
            return new IllegalStateException(message);
        }
        System.err.println("SKIPPED: " + message);
        return new TestAbortedException(message);
    }
}
