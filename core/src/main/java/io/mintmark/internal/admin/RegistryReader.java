package io.mintmark.internal.admin;

import io.mintmark.Layout;
import io.mintmark.Registry.Description;
import io.mintmark.Registry.Node;
import io.mintmark.Registry.Nodes;
import io.mintmark.RegistryException;
import io.mintmark.internal.lease.Fence;
import io.mintmark.internal.lease.Header;
import io.mintmark.internal.lease.LeaseRecord;
import io.mintmark.internal.lease.RegistryState;
import io.mintmark.internal.result.Results;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads from a store's listing who has which node id. */
public final class RegistryReader {
    private RegistryReader() {}

    public static RegistryState registry(@Nullable String header, @Nullable String fence) {
        if (header == null) {
            throw new RegistryException("there is no registry here yet; check the URL, or run mintmark init");
        }
        return RegistryState.of(Header.parse(header), Fence.parse(fence));
    }

    public static Description describe(RegistryState registry, long storeMillis) {
        Header header = registry.header();
        return new Description(new Results.Description(
                header.registryId(),
                Layout.parse(header.layout()),
                header.datacenters(),
                Duration.ofMillis(header.longestLeaseMillis()),
                Instant.ofEpochMilli(registry.floorMillis()),
                registry.settlingAt(storeMillis)));
    }

    /** Counts one data centre or, given null, all that the registry serves. */
    public static Nodes of(Map<String, String> listing, long storeMillis, @Nullable Integer only) {
        Description registry = describe(registry(listing.get(Header.KEY), listing.get(Fence.KEY)), storeMillis);
        int perDatacenter = registry.layout().nodeIdsPerDatacenter();
        SortedMap<Integer, Integer> free = new TreeMap<>();
        registry.datacenters().stream()
                .filter(datacenter -> only == null || only.equals(datacenter))
                .forEach(datacenter -> free.put(datacenter, perDatacenter));
        if (free.isEmpty()) {
            throw new RegistryException("the registry does not serve data centre " + only + "; check the URL");
        }
        List<Node> inUse = new ArrayList<>();
        LeaseRecord.Listing records = LeaseRecord.parseAll(listing);
        List<Integer> corrupt = records.corrupt().stream()
                .filter(nodeId -> free.containsKey(nodeId / perDatacenter))
                .toList();
        corrupt.forEach(nodeId -> free.merge(nodeId / perDatacenter, -1, Integer::sum));
        records.records().forEach((nodeId, record) -> {
            boolean released = record.isReleased();
            int datacenter = nodeId / perDatacenter;
            // The store's clock may be rounded down to a second, which must not make a fresh release look unfinished.
            if (free.containsKey(datacenter) && !record.isFreeAt(released ? storeMillis + 1000 : storeMillis)) {
                inUse.add(new Node(new Results.Node(
                        nodeId,
                        datacenter,
                        released || record.isReserved() ? null : record.holder(),
                        Instant.ofEpochMilli(record.mintUntilMillis()),
                        record.isReserved())));
                free.computeIfPresent(datacenter, (unused, count) -> count - 1);
            }
        });
        return new Nodes(
                new Results.Nodes(registry, List.copyOf(inUse), Collections.unmodifiableSortedMap(free), corrupt));
    }
}
