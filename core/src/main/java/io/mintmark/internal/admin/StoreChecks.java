package io.mintmark.internal.admin;

import static java.util.stream.Collectors.joining;

import io.mintmark.Registry;
import io.mintmark.Registry.Check;
import io.mintmark.Registry.Damage;
import io.mintmark.RegistryException;
import io.mintmark.Settling;
import io.mintmark.internal.config.Options;
import io.mintmark.internal.lease.Fence;
import io.mintmark.internal.lease.RegistryState;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** The checks of a store. They change nothing that a box reads, and write nothing where there is no registry. */
public final class StoreChecks {
    private static final System.Logger LOG = System.getLogger("io.mintmark");
    private static final String PROBE_KEY = "doctor";

    private interface Step {
        Check run(String name) throws StoreException;
    }

    private final Records records;
    private final Store store;
    private final Options options;
    private final RandomGenerator random;
    private final List<Check> checks = new ArrayList<>();

    public StoreChecks(Records records, Options options, RandomGenerator random) {
        this.records = records;
        this.store = records.store();
        this.options = options;
        this.random = random;
    }

    public List<Check> run() {
        if (check("reachable", this::reachable)) {
            check("durability", this::durability);
            if (check("registry", this::registry)) {
                check("rights", this::rights);
                check("era", this::era);
                check("clock", this::clock);
                check("node ids", this::nodeIds);
                check("records", this::records);
            }
        }
        return List.copyOf(checks);
    }

    private boolean check(String name, Step step) {
        Check check;
        try {
            check = step.run(name);
        } catch (RegistryException e) {
            LOG.log(System.Logger.Level.DEBUG, name, e);
            check = new Check(name, false, String.valueOf(e.getMessage()));
        } catch (StoreException e) {
            LOG.log(System.Logger.Level.DEBUG, name, e);
            check = new Check(name, false, e.getMessage() + "; check the URL, the login, and that the store is up");
        }
        checks.add(check);
        return check.holds();
    }

    private Check reachable(String name) throws StoreException {
        store.clockMillis();
        return new Check(name, true, options.registryName());
    }

    private Check durability(String name) throws StoreException {
        String fault = store.durabilityFault();
        return new Check(
                name, fault == null, fault == null ? "no setting that it shows loses confirmed writes" : fault);
    }

    private Check registry(String name) throws StoreException {
        RegistryState registry = records.state();
        registry.requireOpen();
        Settling settling = registry.settlingAt(store.clockMillis());
        return new Check(
                name,
                true,
                registry.header().registryId() + ", for data centre "
                        + registry.header().datacenters().stream()
                                .map(String::valueOf)
                                .collect(joining(" and "))
                        + (registry.fence().move().role() == Fence.Role.NONE ? "" : "; a move is under way")
                        + (settling == null ? "" : "; " + settling));
    }

    private Check rights(String name) throws StoreException {
        store.list();
        store.compareAndSet(PROBE_KEY, null, "created");
        records.update(PROBE_KEY, stored -> Long.toHexString(random.nextLong()));
        return new Check(name, true, "may read, list, create and update records");
    }

    private Check era(String name) throws StoreException {
        return store.era("").isEmpty()
                ? new Check(
                        name,
                        false,
                        "the store gives no era, so a failover or a restore may go unnoticed; implement Store.era")
                : new Check(name, true, "the store gives one");
    }

    private Check clock(String name) throws StoreException {
        long offsetMillis = options.clock.wallMillis() - store.clockMillis();
        // As the alert has it: half of what stops a box, and a second for a store that rounds.
        boolean holds = Math.abs(offsetMillis) <= records.state().header().longestLeaseMillis() / 6 + 1000;
        return new Check(
                name,
                holds,
                "this machine is " + Math.abs(offsetMillis) + "ms " + (offsetMillis < 0 ? "behind" : "ahead of")
                        + " the store" + (holds ? "" : "; correct whichever clock is wrong"));
    }

    private Check nodeIds(String name) throws StoreException {
        Registry.Nodes nodes = RegistryReader.of(store.list(), store.clockMillis(), null);
        int count = nodes.registry().layout().nodeIdsPerDatacenter();
        boolean moving = records.state().fence().move().role() != Fence.Role.NONE;
        boolean holds = nodes.free().values().stream().allMatch(free -> free >= (moving ? 1 : count / 10.0));
        String detail = nodes.free().entrySet().stream()
                .map(free -> free.getValue() + " of " + count + " free in data centre " + free.getKey())
                .collect(joining(", "));
        return new Check(name, holds, detail + (holds ? "" : "; see who holds them with: mintmark nodes"));
    }

    private Check records(String name) throws StoreException {
        List<Damage> damage = new Repairs(records, random).find();
        return damage.isEmpty()
                ? new Check(name, true, "none is corrupt or far ahead")
                : new Check(
                        name,
                        false,
                        damage.size() + " corrupt or far ahead, such as "
                                + damage.get(0).key() + "; run: mintmark repair");
    }
}
