package io.mintmark.testkit;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;

/** Finds the project's own files from the folder of any module. */
public final class Project {
    private Project() {}

    /** Takes a path from the root of the checkout. */
    public static Path file(String path) {
        Path root = Path.of("").toAbsolutePath();
        while (!Files.isDirectory(root.resolve(".mvn"))) {
            root = requireNonNull(root.getParent(), "run this inside the checkout");
        }
        return root.resolve(path);
    }
}
