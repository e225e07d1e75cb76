package io.mintmark.simulation;

import io.mintmark.Layout;
import io.mintmark.Refusal;
import io.mintmark.internal.lease.LeaseConfig;
import io.mintmark.internal.lease.LeaseConfig.IfEmpty;
import io.mintmark.simulation.Scenario.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** One seed: a fleet suffers faults, then the faults stop and every box has to recover. */
final class Simulation {
    static final int MIN_HAND_OVERS = 3;

    private static final int MAX_FAULTY_LEASES = 30;
    private static final long YEAR_MILLIS = Duration.ofDays(365).toMillis();
    private static final long MAX_PAUSE_MILLIS = 300_000;

    // Messages and outages from before last four leases; then a registry settles, or a dead box's grant ends.
    private static final int RECOVERY_LEASES = 7;

    final World world;
    private final Scenario scenario;
    private final long leaseMillis;
    private final SimulatedStore store;
    private final Operator operator;
    private final Ledger ledger;
    private final List<Machine> machines = new ArrayList<>();
    private final AtomicBoolean someThreadIsPaused = new AtomicBoolean();

    Simulation(long seed, List<String> trace) {
        world = new World(seed, trace);
        scenario = Scenario.of(world.random);
        leaseMillis = scenario.leaseMillis();
        store = new SimulatedStore(world, scenario);
        operator = new Operator(world, scenario, store);
        ledger = new Ledger(world, store.exceptions);
        world.note(scenario::toString);
    }

    void run() {
        operator.setUp();
        world.after(world.span(2 * leaseMillis), () -> operator.init(false));
        IntStream.range(0, scenario.boxes()).mapToObj(Machine::new).forEach(machines::add);
        machines.forEach(machine -> world.after(world.span(leaseMillis), machine::start));
        strikeNowAndThen();
        int leastLeases = scenario.kind() == Kind.FORGETFUL ? 15 : 5;
        world.run(leastLeases * leaseMillis);
        for (int leases = leastLeases;
                leases < MAX_FAULTY_LEASES && world.count(Sight.HAND_OVER) < MIN_HAND_OVERS;
                leases++) {
            // Some mixes of faults are so harsh that no box gets a grant, so the rest of such a run is gentler.
            world.faulty = leases % 10 < 3;
            if (!world.faulty) {
                correctClocks();
                strike(Sight.ORDERLY_STOP, any(machines));
            }
            world.run(leaseMillis);
        }
        recover();
    }

    private void strikeNowAndThen() {
        world.after(world.random.nextLong(scenario.faultGapMillis()), () -> {
            if (world.faulty) {
                strike(any(scenario.faults()), any(machines));
                strikeNowAndThen();
            } else {
                world.after(leaseMillis, this::strikeNowAndThen);
            }
        });
    }

    private void strike(Sight fault, Machine machine) {
        SimulatedBox box = machine.box;
        if (box == null || box.ended || world.nowMillis < box.pausedUntilMillis) {
            return;
        }
        long millis = world.random.nextBoolean() ? world.span(3 * leaseMillis) : world.random.nextLong(2 * leaseMillis);
        // Some pauses outlast the rest of a node id.
        long pauseMillis = scenario.kind() == Kind.FORGETFUL && world.random.nextBoolean()
                ? world.random.nextLong(MAX_PAUSE_MILLIS)
                : millis;
        world.note(() -> fault + " at " + box + " (" + millis + " ms; a pause is " + pauseMillis + " ms)");
        switch (fault) {
            case CLOCK_STEP_BACK ->
                machine.stepClock(
                        world.random.nextInt(4) == 0 ? ledger.latestIdMillis - machine.clock.wallMillis() : -millis);
            case CLOCK_STEP_FORWARD -> machine.stepClock(world.random.nextInt(8) == 0 ? YEAR_MILLIS : millis);
            case CLOCK_DRIFT ->
                machine.clock.drift(world.random.nextLong(-1, 2) * (scenario.forgets() ? 1000 : 20_000));
            case STORE_CLOCK_STEP ->
                store.clockAheadMillis = world.random.nextLong(-2 * leaseMillis, scenario.unseenLeadMillis());
            case PAUSE -> pause(box, pauseMillis);
            case SUSPEND -> {
                pause(box, pauseMillis);
                machine.clock.suspend(pauseMillis);
            }
            case CRASH -> box.end();
            case ERROR_INSIDE_A_STEP -> {
                box.errors.arm();
                return;
            }
            case ORDERLY_STOP -> box.stop();
            case OUTAGE -> store.downUntilMillis = world.nowMillis + millis;
            case STORE_RESTART -> store.restart();
            case RESERVATION -> operator.reserve();
            case INIT -> operator.init(false);
            default -> {
                world.after(box.leases.nanosUntilDue() == Long.MAX_VALUE ? 0 : world.span(2000), () -> forget(fault));
                return;
            }
        }
        world.saw(fault);
        box.after(0, machine.callers::call);
    }

    /** The worst restore for a paused box: it wakes to find its own last write, and its successors forgotten. */
    private void pause(SimulatedBox box, long millis) {
        box.pausedUntilMillis = world.nowMillis + millis;
        if (scenario.faults().contains(Sight.RESTORE) && world.random.nextBoolean()) {
            int backup = store.backup();
            world.after(millis - world.random.nextLong(1 + millis / 8), () -> forget(Sight.RESTORE, backup));
        }
    }

    private void forget(Sight loss) {
        forget(loss, world.random.nextInt(store.backup() + 1));
    }

    private void forget(Sight loss, int backup) {
        if (world.faulty && store.forget(loss, backup)) {
            world.saw(loss);
            if (!scenario.hasEra()) {
                world.saw(Sight.LOSS_WITHOUT_AN_ERA);
            }
            if (scenario.layout().equals(Layout.DEFAULT)) {
                world.saw(Sight.LOSS_ON_THE_DEFAULT_LAYOUT);
            }
        }
    }

    private void correctClocks() {
        store.clockAheadMillis = 0;
        for (Machine machine : machines) {
            machine.clock.drift(0);
            machine.clock.setAhead(0);
        }
    }

    /** Where there are more boxes than node ids, those that serve are stopped, so that the others have their turn. */
    private void recover() {
        world.faulty = false;
        correctClocks();
        world.note(() -> "the faults stop");
        machines.forEach(machine -> world.run(Math.max(0, machine.box.pausedUntilMillis - world.nowMillis)));
        world.run(leaseMillis);
        operator.init(false);
        operator.undoReservations();
        List<Machine> waiting = new ArrayList<>(machines);
        for (Sight outcome = Sight.RECOVERED; !waiting.isEmpty(); outcome = Sight.RECOVERED_ONCE_AN_ID_WAS_FREE) {
            long deadlineMillis =
                    world.nowMillis + RECOVERY_LEASES * scenario.longestLeaseMillis() + scenario.unseenLeadMillis();
            while (true) {
                waiting.forEach(Machine::probe);
                world.run(leaseMillis / 6);
                Machine stuck = waiting.stream()
                        .filter(machine -> !machine.isServing() && !machine.isStarved())
                        .findFirst()
                        .orElse(null);
                if (stuck == null) {
                    break;
                }
                world.require(
                        world.nowMillis < deadlineMillis,
                        () -> stuck.box + " does not recover: " + stuck.box.waitPolicy.notReadyReason());
            }
            for (Machine machine : waiting.stream().filter(Machine::isServing).toList()) {
                world.saw(outcome);
                waiting.remove(machine);
                machine.retire();
            }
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
        final int nodeIds = scenario.layout().nodeIdsPerDatacenter();
        // The second defence does not cover a box that is pinned to a spare id.
        final int pinnable = Math.min(8, scenario.forgets() ? nodeIds - nodeIds / 8 : nodeIds);
        final Integer pinned =
                world.random.nextInt(4) == 0 ? datacenter * nodeIds + world.random.nextInt(pinnable) : null;
        final int lanes =
                pinned != null || world.random.nextInt(3) > 0 ? 1 : world.random.nextInt(1, Math.min(8, nodeIds) + 1);
        SimulatedBox box;
        Callers callers;
        int starts;
        long probedMillis;
        boolean retired;

        Machine(int index) {
            this.index = index;
        }

        void start() {
            LeaseConfig config = new LeaseConfig(
                    scenario.layout(),
                    datacenter,
                    pinned,
                    any(scenario.leases()),
                    IfEmpty.CREATE,
                    scenario.kind() == Kind.LOCAL,
                    "box" + index + "." + starts++);
            box = new SimulatedBox(world, config, lanes, clock, store, ledger, this::restartSoon);
            callers = new Callers(world, box, ledger, someThreadIsPaused);
            box.after(world.random.nextInt(30), callers::call);
            if (scenario.forgets() && world.strikes(0.05)) {
                Sight loss = scenario.faults().get(scenario.faults().size() - 1);
                world.after(world.random.nextInt(40), () -> forget(loss)); // In the middle of the claim.
            }
            if (world.strikes(0.1)) {
                world.saw(Sight.ORDERLY_STOP);
                box.after(world.span(100), box::stop); // Perhaps before its first ID.
            }
        }

        void restartSoon() {
            if (!retired) {
                world.after(
                        box.leases.view().fatalError() == null ? world.span(leaseMillis) : leaseMillis / 2,
                        this::start);
            }
        }

        void retire() {
            retired = true;
            box.stop();
        }

        /** Half of the steps are soon corrected. */
        void stepClock(long millis) {
            long aheadMillis = clock.aheadMillis() + millis;
            clock.setAhead(scenario.kind() == Kind.LOCAL ? Math.min(aheadMillis, leaseMillis) : aheadMillis);
            if (world.random.nextBoolean()) {
                world.after(world.span(2 * leaseMillis), () -> clock.setAhead(0));
            }
        }

        /** Asks for an ID. A restore that brought back another registry needs a restart, as the box's message says. */
        void probe() {
            Refusal lastFailure = box.leases.view().lastFailure();
            if (!box.closed && lastFailure != null && lastFailure.detail().startsWith("the store now holds registry")) {
                world.require(scenario.forgets(), lastFailure::detail);
                world.saw(Sight.RESTARTED_FOR_ANOTHER_REGISTRY);
                box.stop();
            }
            probedMillis = world.nowMillis;
            box.after(0, callers::call);
        }

        /** It holds a live lease and has just given an ID. */
        boolean isServing() {
            return !box.ended && callers.servedMillis >= probedMillis && box.waitPolicy.notReadyReason() == null;
        }

        /** Every node id that it could take is held by another box that is serving. */
        boolean isStarved() {
            IntStream wanted = pinned == null
                    ? IntStream.range(datacenter * nodeIds, (datacenter + 1) * nodeIds)
                    : IntStream.of(pinned);
            return wanted.allMatch(nodeId -> machines.stream()
                    .anyMatch(
                            other -> other != this && !other.retired && other.box.holds(nodeId) && other.isServing()));
        }
    }
}
