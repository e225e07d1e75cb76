package io.mintmark.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.Alarm;
import io.mintmark.Mintmark;
import io.mintmark.Registry;
import java.util.List;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What must hold when a real store forgets. Extend it with a test for each way in which the store can. */
@Execution(ExecutionMode.CONCURRENT)
public abstract class LossContract {
    private static final Logger LOG = Logger.getLogger("io.mintmark");
    private static final int FIRST_SPARE_ID = 448;
    private static @Nullable Level levelBefore;

    /** How much of the recovery a test goes through. */
    protected enum Check {
        /** The era misses the loss, so the newcomers start once a survivor has noticed it. */
        WITHOUT_AN_ERA,
        /** As {@link #UNTIL_RENEWED}, where the era changes but the store keeps every write. */
        NOTHING_LOST,
        /** Newcomers start at once, and the test ends when every survivor has renewed. */
        UNTIL_RENEWED,
        /** It goes on until the registry has settled, and the newcomers have ordinary ids. */
        UNTIL_SETTLED
    }

    @BeforeAll
    static void silenceTheBoxes() {
        levelBefore = LOG.getLevel();
        LOG.setLevel(Level.OFF);
    }

    @AfterAll
    static void restoreTheLog() {
        LOG.setLevel(levelBefore);
    }

    protected static Mintmark.Builder boxAt(String url) {
        return Mintmark.builder().registry(url).datacenter(0);
    }

    /** Stands in for a registry that is older than three minutes. */
    protected static void prepare(Mintmark.Builder box) {
        try (Registry registry = box.assumeNew(true).openRegistry()) {
            registry.init();
        }
    }

    /**
     * Has the store forget the claims of 50 running boxes with default settings, and then starts 25 more.
     *
     * @param backUp is called before the 50 start, and returns what makes the store forget all that came after
     */
    protected static void survives(String url, Check check, Supplier<Runnable> backUp) throws Exception {
        prepare(boxAt(url));
        Runnable loss = backUp.get();
        try (Fleet fleet = new Fleet()) {
            List<Mintmark> survivors = fleet.open(50, () -> boxAt(url));
            List<Integer> nodeIds = nodeIds(survivors);
            assertThat(nodeIds).allMatch(nodeId -> nodeId < FIRST_SPARE_ID);

            loss.run();
            if (check == Check.WITHOUT_AN_ERA) {
                Await.until(
                        "a survivor has noticed",
                        () -> survivors.stream().anyMatch(box -> box.status().settling() != null));
            }
            List<Mintmark> newcomers = fleet.open(25, () -> boxAt(url));
            List<Integer> firstIds = nodeIds(newcomers);
            Fleet.awaitRenewals(survivors);
            if (check == Check.UNTIL_SETTLED) {
                Await.until(
                        "the newcomers have ordinary ids",
                        () -> nodeIds(newcomers).stream().allMatch(nodeId -> nodeId < FIRST_SPARE_ID));
                Fleet.awaitRenewals(newcomers);
            }

            assertThat(fleet.sharedMillis()).isZero();
            assertThat(fleet.refusals()).isEmpty();
            assertThat(firstIds).allMatch(nodeId -> nodeId >= FIRST_SPARE_ID);
            assertThat(nodeIds(survivors)).isEqualTo(nodeIds);
            assertThat(survivors)
                    .allMatch(box ->
                            (Fleet.alarms(box, Alarm.Kind.RECORD_WENT_BACKWARDS) == 0) == (check == Check.NOTHING_LOST))
                    .allMatch(box -> Fleet.alarms(box, Alarm.Kind.LEASE_LOST) == 0);
        }
    }

    private static List<Integer> nodeIds(List<Mintmark> boxes) {
        return boxes.stream().flatMap(box -> box.status().nodeIds().stream()).toList();
    }
}
