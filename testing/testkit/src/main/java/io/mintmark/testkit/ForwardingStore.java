package io.mintmark.testkit;

import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A store to extend with a fault. */
public class ForwardingStore implements Store {
    private final Store real;

    public ForwardingStore(Store real) {
        this.real = real;
    }

    @Override
    public @Nullable String read(String key) throws StoreException {
        return real.read(key);
    }

    @Override
    public boolean compareAndSet(String key, @Nullable String expected, String value) throws StoreException {
        return real.compareAndSet(key, expected, value);
    }

    @Override
    public Map<String, String> list() throws StoreException {
        return real.list();
    }

    @Override
    public long clockMillis() throws StoreException {
        return real.clockMillis();
    }

    @Override
    public String era(String last) throws StoreException {
        return real.era(last);
    }

    @Override
    public @Nullable String durabilityFault() throws StoreException {
        return real.durabilityFault();
    }

    @Override
    public boolean isLocal() {
        return real.isLocal();
    }

    @Override
    public void close() {
        real.close();
    }
}
