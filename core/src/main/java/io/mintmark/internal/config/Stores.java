package io.mintmark.internal.config;

import static java.util.Objects.requireNonNullElse;

import io.mintmark.InvalidOptionException;
import io.mintmark.RegistryException;
import io.mintmark.internal.clock.Clock;
import io.mintmark.internal.file.FileStore;
import io.mintmark.store.RegistryUrl;
import io.mintmark.store.Store;
import io.mintmark.store.StoreProvider;
import java.nio.file.Path;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Finds the store that a registry's URL names. */
final class Stores {
    private static final String FILE = "file";
    private static final Set<String> MODULES = Set.of("etcd", "jdbc", "kubernetes", "mongodb", "redis", "zookeeper");

    private static final String FAT_JAR_HINT =
            ". If a fat jar has it already, merge the files META-INF/services/" + StoreProvider.class.getName()
                    + ": use mergeServiceFiles() in Gradle Shadow, or ServicesResourceTransformer in Maven Shade";

    private Stores() {}

    /** The URL of the user's own registry on this machine. */
    static RegistryUrl standalone(UnaryOperator<String> names) {
        // The XDG specification has a relative path ignored. It would give each working directory its own registry.
        Path configured = Path.of(requireNonNullElse(System.getenv("XDG_STATE_HOME"), ""));
        Path state = configured.isAbsolute()
                ? configured
                : home(names).resolve(".local").resolve("state");
        return new RegistryUrl(FILE + ":" + state.resolve("mintmark").resolve("registry"));
    }

    /** A folder is named in full, since a relative path is another registry in each working directory. */
    static String nameOf(RegistryUrl url, UnaryOperator<String> names) {
        return isFile(url) ? FILE + ":" + folder(url, names).toAbsolutePath() : url.toString();
    }

    private static boolean isFile(RegistryUrl url) {
        return url.scheme().equals(FILE);
    }

    static Store open(RegistryUrl url, Clock clock, UnaryOperator<String> names) {
        if (isFile(url)) {
            return new FileStore(folder(url, names), clock);
        }
        SortedSet<String> known = new TreeSet<>(Set.of(FILE));
        for (StoreProvider provider : ServiceLoader.load(StoreProvider.class, Stores.class.getClassLoader())) {
            if (provider.scheme().equals(url.scheme())) {
                return open(url, provider, names);
            }
            known.add(provider.scheme());
        }
        String module = url.scheme().replace("rediss", "redis").replace("mongodb+srv", "mongodb");
        String remedy = MODULES.contains(module)
                ? "add the dependency io.mintmark:mintmark-" + module + FAT_JAR_HINT
                : "start it with " + known.stream().map(scheme -> scheme + ":").collect(Collectors.joining(" or "));
        throw new InvalidOptionException(
                "registry", names.apply("registry") + " " + url + " has no known scheme; " + remedy);
    }

    private static Store open(RegistryUrl url, StoreProvider provider, UnaryOperator<String> names) {
        try {
            return provider.open(url);
        } catch (IllegalArgumentException e) {
            throw new InvalidOptionException(
                    "registry", names.apply("registry") + " " + url + " is not usable: " + e.getMessage());
        }
    }

    private static Path folder(RegistryUrl url, UnaryOperator<String> names) {
        String path = url.afterScheme();
        // No shell expands a tilde after "file:", and a folder named ~ would differ with the working directory.
        if (path.isBlank() || path.startsWith("~") || path.matches("//[^/].*")) {
            throw new InvalidOptionException(
                    "registry",
                    names.apply("registry") + " " + url + " names no folder; write it like file:/var/lib/mintmark");
        }
        return Path.of(path);
    }

    private static Path home(UnaryOperator<String> names) {
        Path home = Path.of(System.getProperty("user.home"));
        if (!home.isAbsolute()) {
            throw new RegistryException(
                    "this user has no home folder for a standalone registry; set XDG_STATE_HOME, or use "
                            + names.apply("registry") + " file:PATH");
        }
        return home;
    }
}
