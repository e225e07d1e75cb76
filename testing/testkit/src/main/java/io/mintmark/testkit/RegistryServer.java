package io.mintmark.testkit;

import io.mintmark.store.RegistryUrl;
import io.mintmark.store.Store;
import io.mintmark.store.StoreProvider;
import java.util.ServiceLoader;

/** A real server on loopback that can keep any number of registries. */
public interface RegistryServer extends AutoCloseable {
    int port();

    /** The URL of the registry of this name, reached through another port of loopback. */
    String url(int port, String name);

    default String url(String name) {
        return url(port(), name);
    }

    /** Kills the server, or the leader of a cluster. */
    void kill();

    /** Starts it again with its data. */
    void restart();

    @Override
    void close();

    /** Opens a URL's store with the provider on the class path. */
    static Store storeAt(String url) {
        RegistryUrl parsed = new RegistryUrl(url);
        return ServiceLoader.load(StoreProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.scheme().equals(parsed.scheme()))
                .findFirst()
                .orElseThrow()
                .open(parsed);
    }
}
