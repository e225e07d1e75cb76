package io.mintmark.store;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a registry: short lines of printable ASCII under keys of lower-case letters, digits and hyphens.
 *
 * <p>{@link #compareAndSet} must be atomic. IDs are then unique if no write that it confirmed is lost, or else if the
 * store's clock is right and its {@link #era} shows each loss. Every call must return or throw within a few seconds. A
 * store is called by one thread at a time, but may be closed by another.
 */
public interface Store extends AutoCloseable {
    /** The one key that a registry never writes. */
    String ANCHOR = "anchor";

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

    /**
     * Tells whether the store may have lost writes, as by a restart, a failover or a restore. A needless change of era
     * only makes the registry settle; a missed one can give duplicates. By default a store cannot tell, and its era is
     * always empty. A store may keep a record of its own for this under the key {@link #ANCHOR}.
     *
     * @param last what an earlier call returned, on any connection, or an empty string
     * @return {@code last} if no write confirmed since that call can have been lost, or else another text of at most 200
     *     printable ASCII characters and no space. Most stores simply return a text that changes at each such event.
     */
    default String era(String last) throws StoreException {
        return "";
    }

    /** Names a setting under which the store can lose a confirmed write, with the remedy; null if it shows none. */
    default @Nullable String durabilityFault() throws StoreException {
        return null;
    }

    /** Whether the store lives on the box's own machine, so that its clock is no second opinion. */
    default boolean isLocal() {
        return false;
    }

    /** Frees all that the store holds. Another thread may be in a call at the time. */
    @Override
    void close();
}
