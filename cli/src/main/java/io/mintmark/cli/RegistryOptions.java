package io.mintmark.cli;

import io.mintmark.Mintmark;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a registry. */
class RegistryOptions {
    @Option(
            names = "--standalone",
            description = "This machine is the only one that mints: use a registry in this user's state folder.")
    private boolean standalone;

    @Option(
            names = "--registry",
            paramLabel = "URL",
            description =
                    "The registry that all boxes of the data centre share: file:PATH, etcd://HOST:PORT,..., jdbc:..., "
                            + "zookeeper://HOST:PORT,..., kubernetes://NAMESPACE, redis://HOST:PORT "
                            + "or mongodb://HOST:PORT,.../DATABASE.")
    private @Nullable String registry;

    boolean isGiven() {
        return standalone || registry != null;
    }

    Mintmark.Builder builder() {
        Mintmark.Builder builder = Mintmark.builder();
        if (standalone) {
            builder.standalone();
        }
        Optional.ofNullable(registry).ifPresent(builder::registry);
        return builder;
    }
}
