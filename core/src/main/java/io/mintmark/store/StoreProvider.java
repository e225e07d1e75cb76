package io.mintmark.store;

/** Opens the stores of one URL scheme. Providers are found with {@link java.util.ServiceLoader}. */
public interface StoreProvider {
    /** The scheme in lower case, such as {@code etcd}. */
    String scheme();

    /**
     * Checks the URL and returns its store, without waiting for the network.
     *
     * @throws IllegalArgumentException if the URL is malformed; the message says why, and does not repeat the URL
     */
    Store open(RegistryUrl url);
}
