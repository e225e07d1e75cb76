package io.mintmark.store;

import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongSupplier;

/** A faultless store in a map. Tests put their faults around it. */
public final class MemoryStore implements Store {
    public final Map<String, String> entries = new TreeMap<>();
    public String era = "1";
    private final LongSupplier clock;

    public MemoryStore(LongSupplier clock) {
        this.clock = clock;
    }

    @Override
    public String read(String key) {
        return entries.get(key);
    }

    @Override
    public boolean compareAndSet(String key, String expected, String value) {
        boolean matches = Objects.equals(entries.get(key), expected);
        if (matches) {
            entries.put(key, value);
        }
        return matches;
    }

    @Override
    public Map<String, String> list() {
        return new TreeMap<>(entries);
    }

    @Override
    public long clockMillis() {
        return clock.getAsLong();
    }

    @Override
    public String era(String last) {
        return era;
    }

    @Override
    public void close() {}
}
