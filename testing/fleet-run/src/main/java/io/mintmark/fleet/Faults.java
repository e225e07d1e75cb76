package io.mintmark.fleet;

import io.mintmark.testkit.Await;
import io.mintmark.testkit.Relay;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Every fault once, in an order and at places that a seed picks. Each ends with the fleet whole again. */
final class Faults {
    record Fault(String name, Runnable inject) {}

    private final List<Site> sites;
    private final Duration lease;
    private final Random random;
    private final List<Fault> faults = new ArrayList<>();

    private Faults(List<Site> sites, Duration lease, long seed) {
        this.sites = sites;
        this.lease = lease;
        this.random = new Random(new SplittableRandom(seed).nextLong());
    }

    static List<Fault> plan(List<Site> sites, Duration lease, long seed) {
        Faults plan = new Faults(sites, lease, seed);
        plan.atAHost("kill -9", host -> {
            host.box().close();
            host.start().ready();
        });
        plan.faults.add(new Fault("rolling deploy", plan::deploy));
        plan.atAHost("frozen past its lease", plan::freeze);
        plan.atAHost("clock -3 ms", host -> step(host, Duration.ofMillis(-3), Duration.ofSeconds(1)));
        plan.atAHost("clock -2 s", host -> step(host, Duration.ofSeconds(-2), Duration.ofSeconds(3)));
        plan.atAHost("clock +1 year", host -> step(host, Duration.ofDays(365), Duration.ofSeconds(3)));
        plan.atASite("etcd leader killed", site -> plan.killMembers(site, 1, Duration.ofSeconds(3)));
        plan.atASite("quorum lost", site -> plan.killMembers(site, 2, lease.dividedBy(2)));
        plan.atASite("box cut off, its node id taken over", plan::cutOff);
        plan.atASite("data centre lost", plan::loseSite);
        Collections.shuffle(plan.faults, plan.random);
        // First, since other faults fence the registry, and a loss within three minutes of a fence is not covered.
        Site restored = plan.any(sites);
        plan.faults.add(0, new Fault(restored.name + " etcd restored", () -> plan.restore(restored)));
        return plan.faults;
    }

    private void atAHost(String name, Consumer<Host> fault) {
        Host host = any(any(sites).hosts);
        faults.add(new Fault(host.name + " " + name, () -> fault.accept(host)));
    }

    private void atASite(String name, Consumer<Site> fault) {
        Site site = any(sites);
        faults.add(new Fault(site.name + " " + name, () -> fault.accept(site)));
    }

    private void deploy() {
        for (Site site : sites) {
            for (Host host : site.hosts) {
                host.stop();
                host.start().ready();
            }
        }
    }

    private void freeze(Host host) {
        host.box().process().freeze();
        Await.sleep(lease.plusSeconds(2));
        host.box().process().thaw();
    }

    private static void step(Host host, Duration offset, Duration lasting) {
        host.clock.set(offset);
        Await.sleep(lasting);
        host.clock.set(Duration.ZERO);
    }

    private void killMembers(Site site, int count, Duration lasting) {
        int leader = site.etcd.leader();
        List<Integer> victims = IntStream.range(leader, leader + count)
                .mapToObj(member -> member % 3)
                .toList();
        victims.forEach(member -> site.etcd.members().get(member).close());
        Await.sleep(lasting);
        victims.forEach(site.etcd::restart);
        site.etcd.leader();
    }

    /** The box's neighbour then mints with its node id while it still runs, so only its grant keeps their IDs apart. */
    private void cutOff(Site site) {
        int index = random.nextInt(2);
        Host victim = site.hosts.get(index);
        Host neighbour = site.hosts.get(1 - index);
        String nodeId = victim.box()
                .get("/v1/status")
                .json()
                .getAsJsonArray("nodeIds")
                .get(0)
                .getAsString();
        victim.links.forEach(Relay::cut);
        Await.sleep(lease);
        neighbour.stop();
        neighbour.start("--node-id", nodeId).ready();
        // The salt would keep most of their IDs apart, so a count of duplicates could miss this.
        if (victim.box().get("/v1/id").status() == 200) {
            throw new AssertionError(victim.name + " still mints, while " + neighbour.name + " has its node id");
        }
        Await.sleep(Duration.ofSeconds(3));
        victim.links.forEach(Relay::reconnect);
    }

    /** The snapshot lacks the claim of one running box, and the other box starts right after the restore. */
    private void restore(Site site) {
        Runnable restore = site.etcd.snapshot();
        Host survivor = site.hosts.get(0);
        Host newcomer = site.hosts.get(1);
        survivor.stop();
        survivor.start().ready();
        newcomer.stop();
        restore.run();
        newcomer.start().ready();
        survivor.box().process().awaitOutput("alarm record_went_backwards");
    }

    private void loseSite(Site site) {
        site.hosts.forEach(host -> host.box().close());
        site.etcd.close();
        Await.sleep(lease.dividedBy(4));
        IntStream.range(0, 3).forEach(site.etcd::restart);
        site.startBoxes();
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
