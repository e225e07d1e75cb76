package io.mintmark.store;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a registry: short lines of printable ASCII under keys of lower-case letters, digits and hyphens.
 *
 * <p>IDs are unique if {@link #compareAndSet} is atomic and a write that it confirmed is never lost. Every call must
 * return or throw within a few seconds. A store is called by one thread at a time, but may be closed by another.
 */
public interface Store extends AutoCloseable {
    /** Returns the key's value, or null if it has none. The answer reflects every write confirmed before the call. */
    @Nullable
    String read(String key) throws StoreException;

    /**
     * Writes {@code value} if the key now holds exactly {@code expected}, where null means that it has no value.
     *
     * @return true if the write is durable, false if it was not made
     * @throws StoreException if the outcome is unknown; the write may still land, at any later time
     */
    boolean compareAndSet(String key, @Nullable String expected, String value) throws StoreException;

    /** Returns every key with its value. The answer may be stale. */
    Map<String, String> list() throws StoreException;

    /** Returns the store's own clock as Unix time, rounded down by at most a second. */
    long clockMillis() throws StoreException;

    /** Whether the store lives on the box's own machine, so that its clock is no second opinion. */
    default boolean isLocal() {
        return false;
    }

    @Override
    void close();
}
