package io.mintmark.internal.admin;

import static java.util.Objects.requireNonNullElse;

import io.mintmark.InvalidOptionException;
import io.mintmark.Layout;
import io.mintmark.RegistryException;
import io.mintmark.internal.config.Options;
import io.mintmark.internal.lease.Fence;
import io.mintmark.internal.lease.Header;
import io.mintmark.internal.lease.LeaseConfig;
import io.mintmark.internal.lease.LeaseRecord;
import io.mintmark.internal.lease.RegistryState;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the past of one node id for a backfill.
 *
 * <p>The invariant: nobody else has minted, or will mint, with that node id up to the backfill's last millisecond. No box
 * has, because that is not after the registry's birth. No box will, because the node id is not held and its own bound is
 * at least that high. No other backfill and no older generator has, because its {@linkplain Pasts record} was unused.
 */
public record BackfillSetup(Records records, Init init, Options options, Random random) {
    /**
     * Takes a past, and creates the registry first if it is known to be new.
     *
     * @param before the user's word that nothing was minted before this time
     */
    public Pasts.Past run(@Nullable Instant before, boolean ignoreAbove) throws StoreException {
        Store store = records.store();
        if ((store.isLocal() || options.assumeNew) && store.read(Header.KEY) == null) {
            init.run(options.leaseConfig(store), null);
        }
        LeaseConfig config = configFor(requireNoMove(records.state()).header());
        RegistryState registry = init.setUp(config, 0);
        if (store.clockMillis() - registry.fence().createdMillis()
                <= registry.header().settlingMillis()) {
            registry =
                    init.awaitSettled(config); // If it replaced a wiped one, running boxes will have said so by then.
        }
        long lastMillis = lastMillis(registry, before, config.layout());
        if (lastMillis > registry.fence().birthMillis()) {
            requireNoUseUpTo(lastMillis, registry, config.layout());
            // The fence first: a header that is ahead of the birth reads as a bound of init --above.
            records.updateFence(fence -> fence.withBirth(Math.max(fence.birthMillis(), lastMillis)));
        }
        records.update(
                Header.KEY,
                stored -> RegistryReader.registry(stored, null)
                        .header()
                        .startingAfter(lastMillis)
                        .encode());
        Pasts.Past past = take(config, ignoreAbove ? 0 : registry.floorMillis() + 1, lastMillis);
        // A move that begins after this reading will find the past's record, and carry it over.
        if (requireNoMove(records.state()).fence().token() != registry.fence().token()
                || !store.era(registry.fence().era()).equals(registry.fence().era())) {
            throw new RegistryException("its store was restarted, failed over or restored just now; run this again");
        }
        return past;
    }

    /** The registry's own layout and lease, so that a backfill never widens it. */
    private LeaseConfig configFor(Header header) {
        Layout layout = Layout.parse(header.layout());
        if (!options.layout.equals(Layout.DEFAULT) && !options.layout.equals(layout)) {
            throw new InvalidOptionException(
                    "layout", "the registry's layout is " + layout + ", not " + options.layout + "; name no layout");
        }
        boolean local = records.store().isLocal();
        int datacenter = header.datacenters().size() == 1
                ? requireNonNullElse(options.datacenter, header.datacenters().get(0))
                : options.leaseConfig(records.store()).datacenter();
        if (!header.datacenters().contains(datacenter)) {
            throw new RegistryException("the registry does not serve data centre " + datacenter + "; check the URL");
        }
        LeaseConfig.IfEmpty ifEmpty = options.assumeNew ? LeaseConfig.IfEmpty.ASSUME_NEW : LeaseConfig.IfEmpty.CREATE;
        return new LeaseConfig(layout, datacenter, null, header.longestLeaseMillis(), ifEmpty, local, "backfill");
    }

    private long lastMillis(RegistryState registry, @Nullable Instant before, Layout layout) throws StoreException {
        Instant created = registry.created();
        if (before == null) {
            if (registry.fence().birthMillis() == 0) {
                throw new InvalidOptionException(
                        "before",
                        "the registry does not know when its first ID was made; pass --before with a time up to "
                                + "which no box had ever run" + (created == null ? "" : ", at most " + created));
            }
            return registry.fence().birthMillis();
        }
        Instant now = Instant.ofEpochMilli(records.store().clockMillis());
        Instant latest = created != null && created.isBefore(now) ? created : now;
        if (before.isAfter(latest) || !before.isAfter(layout.epoch())) {
            throw new InvalidOptionException(
                    "before",
                    "--before " + before + " is out of range; use a time after the layout's epoch, " + layout.epoch()
                            + ", and at most " + latest + ", when the registry already existed");
        }
        return before.toEpochMilli() - 1;
    }

    /** A record keeps only its latest bound, so this finds many wrong statements, but not all. */
    private void requireNoUseUpTo(long millis, RegistryState registry, Layout layout) throws StoreException {
        Map<String, String> listing = records.store().list();
        long unusedMillis = Math.max(layout.epoch().toEpochMilli(), registry.grantFloorMillis());
        LeaseRecord.parseAll(listing).records().entrySet().stream()
                .filter(entry -> !Pasts.hasRecord(entry.getKey(), listing))
                .map(entry -> entry.getValue().mintUntilMillis())
                .filter(bound -> bound > unusedMillis && bound <= millis)
                .min(Long::compare)
                .ifPresent(bound -> {
                    throw new InvalidOptionException(
                            "before",
                            "--before is too late: a box had a lease by " + Instant.ofEpochMilli(bound)
                                    + "; use a time up to which no box had ever run");
                });
    }

    private Pasts.Past take(LeaseConfig config, long firstMillis, long lastMillis) throws StoreException {
        Map<String, String> listing = records.store().list();
        int count = config.layout().nodeIdsPerDatacenter();
        List<Integer> unused =
                new ArrayList<>(IntStream.range(config.datacenter() * count, (config.datacenter() + 1) * count)
                        .filter(nodeId -> Pasts.isUnused(nodeId, listing))
                        .boxed()
                        .toList());
        Collections.shuffle(unused, random);
        // A node id that was never leased is safe even if the stated birth is wrong.
        unused.sort(Comparator.comparing(nodeId -> listing.containsKey(LeaseRecord.key(nodeId))));
        for (int nodeId : unused) {
            String record = raiseBound(nodeId, lastMillis) ? new Pasts(records, random).take(nodeId) : null;
            if (record != null) {
                return new Pasts.Past(config.layout(), nodeId, firstMillis, lastMillis, record);
            }
        }
        throw new RegistryException(
                "no node id of data centre " + config.datacenter() + " is free for a backfill: "
                        + (unused.isEmpty()
                                ? "all " + count
                                        + " have been used by one, or were once reserved; give the rows ordinary IDs"
                                : "those with an unused past are held, reserved or corrupt; see mintmark nodes, and stop a box"));
    }

    /**
     * Keeps every later grant of the node id above this time, even that of a box that read the header before the birth
     * was stated. Returns false if the node id is not free.
     */
    private boolean raiseBound(int nodeId, long millis) throws StoreException {
        Store store = records.store();
        String key = LeaseRecord.key(nodeId);
        String stored = store.read(key);
        LeaseRecord record = stored == null ? null : LeaseRecord.parseOrNull(stored);
        if (stored != null) {
            if (record == null || !(record.isReleased() || record.isFreeAt(store.clockMillis()))) {
                return false;
            } else if (record.mintUntilMillis() >= millis) {
                return true;
            }
        }
        return store.compareAndSet(
                key, stored, new LeaseRecord(millis, LeaseRecord.NOBODY, random.nextLong()).encode());
    }

    private static RegistryState requireNoMove(RegistryState registry) {
        registry.requireOpen();
        if (registry.fence().move().role() != Fence.Role.NONE) {
            throw new RegistryException("it is being moved; run mintmark move --finish first");
        }
        return registry;
    }
}
