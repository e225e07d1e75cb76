package io.mintmark;

import io.mintmark.lease.Header;
import io.mintmark.lease.LeaseRecord;
import io.mintmark.lease.Terms;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Prepares and inspects a registry. Its methods throw {@link RegistryException} if the registry says no. */
public final class Registry implements AutoCloseable {
    private static final int MOST_TRIES = 10;

    /**
     * What a registry is for.
     *
     * @param id its random name
     * @param notBefore no box mints at or before this time
     */
    public record Description(
            String id, Layout layout, List<Integer> datacenters, Duration longestLease, Instant notBefore) {}

    /**
     * A node id that cannot be claimed now.
     *
     * @param holder the box that leases it, or null if it was released with a last millisecond that is still to come
     */
    public record Node(int nodeId, int datacenter, @Nullable String holder, Instant mintUntil) {}

    /**
     * The node ids of a registry, by the store's clock.
     *
     * @param free how many can be claimed, for each data centre that the registry serves
     */
    public record Nodes(Description registry, List<Node> inUse, SortedMap<Integer, Integer> free) {}

    private final Options options;
    private final Store store;

    Registry(Options options) {
        this.options = options;
        this.store = options.openStore();
    }

    /**
     * Makes the registry admit boxes with the builder's layout, data centre and lease. It takes nothing away, so it is
     * safe to run twice.
     */
    public Description init() {
        Terms terms = options.terms(store);
        try {
            for (int tries = 0; tries < MOST_TRIES; tries++) {
                String stored = store.read(Header.KEY);
                Header header = stored == null
                        ? Header.first(terms, store.clockMillis(), new SecureRandom().nextLong())
                        : Header.parse(stored).admitting(terms);
                if (header.encode().equals(stored) || store.compareAndSet(Header.KEY, stored, header.encode())) {
                    return describe(header);
                }
            }
            throw new RegistryException("its header keeps changing; try again");
        } catch (StoreException | RegistryException e) {
            throw named(e);
        }
    }

    /** Lists who holds which node id, in the builder's data centre if it has one. It writes nothing. */
    public Nodes nodes() {
        try {
            String stored = store.read(Header.KEY);
            if (stored == null) {
                throw new RegistryException("there is no registry here yet; check the URL, or run mintmark init");
            }
            return nodes(describe(Header.parse(stored)), LeaseRecord.parseAll(store.list()), store.clockMillis());
        } catch (StoreException | RegistryException e) {
            throw named(e);
        }
    }

    @Override
    public void close() {
        store.close();
    }

    private Nodes nodes(Description registry, Map<Integer, LeaseRecord> records, long storeMillis) {
        int perDatacenter = registry.layout().nodeIdsPerDatacenter();
        SortedMap<Integer, Integer> free = new TreeMap<>();
        registry.datacenters().stream()
                .filter(datacenter -> options.datacenter == null || options.datacenter.equals(datacenter))
                .forEach(datacenter -> free.put(datacenter, perDatacenter));
        if (free.isEmpty()) {
            throw new RegistryException(
                    "the registry does not serve data centre " + options.datacenter + "; check the URL");
        }
        List<Node> inUse = new ArrayList<>();
        records.forEach((nodeId, record) -> {
            boolean released = record.holder().equals(LeaseRecord.NOBODY);
            int datacenter = nodeId / perDatacenter;
            // The store's clock may be rounded down to a second, which must not make a fresh release look unfinished.
            if (free.containsKey(datacenter) && !record.isFreeAt(released ? storeMillis + 1000 : storeMillis)) {
                inUse.add(new Node(
                        nodeId,
                        datacenter,
                        released ? null : record.holder(),
                        Instant.ofEpochMilli(record.mintUntilMillis())));
                free.computeIfPresent(datacenter, (unused, count) -> count - 1);
            }
        });
        return new Nodes(registry, List.copyOf(inUse), Collections.unmodifiableSortedMap(free));
    }

    private static Description describe(Header header) {
        return new Description(
                header.registryId(),
                Layout.parse(header.layout()),
                header.datacenters(),
                Duration.ofMillis(header.longestLeaseMillis()),
                Instant.ofEpochMilli(header.notBeforeMillis()));
    }

    private RegistryException named(Exception e) {
        return new RegistryException(options.registryName() + ": " + e.getMessage());
    }
}
