package io.mintmark.simulation;

import static io.mintmark.simulation.Scenario.LEASE_MILLIS;

import io.mintmark.lease.Header;
import io.mintmark.lease.Terms;
import io.mintmark.simulation.Scenario.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** One seed: a fleet suffers faults, then the faults stop and it has to recover. */
final class Simulation {
    static final int LEAST_HAND_OVERS = 3;

    private static final int LEAST_FAULTY_LEASES = 5;
    private static final int MOST_FAULTY_LEASES = 200;
    private static final long YEAR_MILLIS = Duration.ofDays(365).toMillis();

    // Messages, pauses and outages from before last three leases; then a new registry settles, or a dead box's grant
    // ends.
    private static final long RECOVERY_MILLIS = 6 * LEASE_MILLIS;

    final World world;
    private final Scenario scenario;
    private final Ledger ledger;
    private final List<SimulatedStore> stores = new ArrayList<>();
    private final List<Machine> machines = new ArrayList<>();
    private final AtomicBoolean someThreadIsPaused = new AtomicBoolean();

    Simulation(long seed, List<String> trace) {
        world = new World(seed, trace);
        scenario = Scenario.of(world.random);
        ledger = new Ledger(world);
        world.note(scenario::toString);
    }

    void run() {
        IntStream.range(0, scenario.kind() == Kind.WIPED ? scenario.datacenters() : 1)
                .forEach(this::addStore);
        IntStream.range(0, scenario.boxes()).mapToObj(Machine::new).forEach(machines::add);
        machines.forEach(machine -> world.after(world.span(LEASE_MILLIS), machine::start));
        strikeNowAndThen();
        world.run(LEAST_FAULTY_LEASES * LEASE_MILLIS);
        for (int leases = LEAST_FAULTY_LEASES;
                leases < MOST_FAULTY_LEASES && world.count(Sight.HAND_OVER) < LEAST_HAND_OVERS;
                leases++) {
            // Some mixes of faults are so harsh that no box gets a grant, so the rest of such a run is gentler.
            world.faulty = leases % 10 < 3;
            if (!world.faulty) {
                correctClocks();
                strike(Sight.ORDERLY_STOP, any(machines));
            }
            world.run(LEASE_MILLIS);
        }
        recover();
    }

    private void addStore(int index) {
        SimulatedStore store = new SimulatedStore(world, scenario.lossRate());
        if (scenario.kind() == Kind.SHARED
                || (scenario.kind() == Kind.LOCAL && scenario.datacenters() == 2)
                || world.random.nextBoolean()) {
            store.data.entries.put(
                    Header.KEY,
                    new Header("%016x".formatted(index), scenario.layout().fields(), List.of(0, 1), LEASE_MILLIS, 0)
                            .encode());
        }
        stores.add(store);
    }

    private void strikeNowAndThen() {
        world.after(world.random.nextLong(scenario.faultGapMillis()), () -> {
            if (world.faulty) {
                strike(any(scenario.faults()), any(machines));
            }
            strikeNowAndThen();
        });
    }

    private void strike(Sight fault, Machine machine) {
        SimulatedBox box = machine.box;
        if (box == null || box.ended || world.nowMillis < box.pausedUntilMillis) {
            return;
        }
        long millis =
                world.random.nextBoolean() ? world.span(3 * LEASE_MILLIS) : world.random.nextLong(2 * LEASE_MILLIS);
        world.saw(fault);
        world.note(() -> fault + " at " + box + " (" + millis + " ms)");
        switch (fault) {
            case CLOCK_STEP_BACK ->
                machine.stepClock(
                        world.random.nextInt(4) == 0 ? ledger.latestIdMillis - machine.clock.wallMillis() : -millis);
            case CLOCK_STEP_FORWARD -> machine.stepClock(world.random.nextInt(8) == 0 ? YEAR_MILLIS : millis);
            case CLOCK_DRIFT ->
                machine.clock.drift(world.random.nextLong(-1, 2) * (scenario.kind() == Kind.WIPED ? 1000 : 20_000));
            case STORE_CLOCK_STEP ->
                machine.store.clockAheadMillis = world.random.nextLong(-2 * LEASE_MILLIS, scenario.unseenLeadMillis());
            case PAUSE -> box.pausedUntilMillis = world.nowMillis + millis;
            case SUSPEND -> {
                box.pausedUntilMillis = world.nowMillis + millis;
                machine.clock.suspend(millis);
            }
            case CRASH -> box.end();
            case ORDERLY_STOP -> box.stop();
            case OUTAGE -> machine.store.downUntilMillis = world.nowMillis + millis;
            case WIPE ->
                world.after(box.leases.nanosUntilDue() == Long.MAX_VALUE ? 0 : world.span(2000), machine::wipeStore);
            default -> throw new IllegalArgumentException(fault.name());
        }
        box.after(0, machine.callers::call);
    }

    private void correctClocks() {
        stores.forEach(store -> store.clockAheadMillis = 0);
        for (Machine machine : machines) {
            machine.clock.drift(0);
            machine.clock.setAhead(0);
        }
    }

    private void recover() {
        world.faulty = false;
        correctClocks();
        world.note(() -> "the faults stop");
        long healedMillis = world.nowMillis;
        long deadlineMillis = healedMillis + RECOVERY_MILLIS + scenario.unseenLeadMillis();
        world.run(LEASE_MILLIS);
        while (world.nowMillis < deadlineMillis
                && !machines.stream().allMatch(machine -> machine.isServing() || machine.isStarved())) {
            world.run(1000);
        }
        for (Machine machine : machines) {
            world.require(
                    machine.isServing() || machine.isStarved(),
                    () -> machine.box + " does not recover: " + machine.box.dispenser.unreadiness());
            world.saw(machine.isServing() ? Sight.RECOVERED : Sight.STARVED_OF_NODE_IDS);
        }
    }

    private <T> T any(List<T> choices) {
        return choices.get(world.random.nextInt(choices.size()));
    }

    /** A host, which starts a new box whenever its box ends. */
    private final class Machine {
        final SimulatedClock clock = new SimulatedClock(world);
        final int index;
        final int datacenter = world.random.nextInt(scenario.datacenters());
        final SimulatedStore store = stores.get(datacenter % stores.size());
        final int nodeIds = scenario.layout().nodeIdsPerDatacenter();
        final Integer pinned =
                world.random.nextInt(4) == 0 ? datacenter * nodeIds + world.random.nextInt(nodeIds) : null;
        final int lanes = pinned != null || world.random.nextInt(3) > 0 ? 1 : world.random.nextInt(1, nodeIds + 1);
        SimulatedBox box;
        Callers callers;
        int starts;

        Machine(int index) {
            this.index = index;
        }

        void start() {
            long leaseMillis =
                    scenario.kind() == Kind.WIPED || world.random.nextBoolean() ? LEASE_MILLIS : LEASE_MILLIS * 3 / 4;
            Terms terms = new Terms(
                    scenario.layout(),
                    datacenter,
                    pinned,
                    leaseMillis,
                    false,
                    scenario.kind() == Kind.LOCAL,
                    "box" + index + "." + starts++);
            box = new SimulatedBox(
                    world, terms, lanes, clock, store, ledger, scenario.overlapping(), this::restartSoon);
            callers = new Callers(world, box, ledger, someThreadIsPaused);
            box.after(world.random.nextInt(30), callers::call);
            if (scenario.kind() == Kind.WIPED && world.strikes(0.05)) {
                world.saw(Sight.WIPE);
                world.after(world.random.nextInt(12), this::wipeStore); // In the middle of the claim.
            }
            if (world.strikes(0.1)) {
                world.saw(Sight.ORDERLY_STOP);
                box.after(world.span(100), box::stop); // Perhaps before its first ID.
            }
        }

        void restartSoon() {
            world.after(box.leases.view().rejection() == null ? world.span(LEASE_MILLIS) : 1000, this::start);
        }

        void wipeStore() {
            if (world.faulty) {
                world.note(() -> "the store of data centre " + datacenter + " is wiped");
                store.wipe();
            }
        }

        /** Half of the steps are soon corrected. */
        void stepClock(long millis) {
            long aheadMillis = clock.aheadMillis() + millis;
            clock.setAhead(scenario.kind() == Kind.LOCAL ? Math.min(aheadMillis, LEASE_MILLIS) : aheadMillis);
            if (world.random.nextBoolean()) {
                world.after(world.span(2 * LEASE_MILLIS), () -> clock.setAhead(0));
            }
        }

        /** It holds a live lease and has just given an ID. */
        boolean isServing() {
            return !box.ended
                    && world.nowMillis - callers.servedMillis < 2000
                    && box.dispenser.unreadiness() == null
                    && !box.leases.view().held().isEmpty();
        }

        /** Every node id that it could take is held by another box that is serving. */
        boolean isStarved() {
            IntStream wanted = pinned == null
                    ? IntStream.range(datacenter * nodeIds, (datacenter + 1) * nodeIds)
                    : IntStream.of(pinned);
            return wanted.allMatch(nodeId ->
                    machines.stream().anyMatch(other -> other != this && other.box.holds(nodeId) && other.isServing()));
        }
    }
}
