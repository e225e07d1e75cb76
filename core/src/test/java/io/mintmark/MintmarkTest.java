package io.mintmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.internal.clock.Clock;
import io.mintmark.internal.clock.ManualClock;
import io.mintmark.internal.config.Options;
import io.mintmark.internal.result.Results;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The library as its users meet it, on a file registry. */
class MintmarkTest {
    private static final Layout TWO_NODE_IDS = Layout.parse("time=41,node=2,sequence=12,epoch=2020-01-01T00:00:00Z");
    private static final Logger LOG = Logger.getLogger("io.mintmark");

    @TempDir
    Path folder;

    private final List<Mintmark> opened = new ArrayList<>();
    private final List<String> logged = new CopyOnWriteArrayList<>();
    private final Handler recorder = new Handler() {
        @Override
        public void publish(LogRecord line) {
            logged.add(line.getLevel() + " " + line.getMessage());
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    @BeforeEach
    void recordTheLog() {
        LOG.setUseParentHandlers(false);
        LOG.addHandler(recorder);
    }

    @AfterEach
    void closeEverything() {
        opened.forEach(Mintmark::close);
        LOG.removeHandler(recorder);
    }

    @Test
    void boxesWithOneHostNameAndProcessIdGetTheirOwnNodeIds() {
        assertThat(Stream.generate(() -> keep(box().open()))
                        .limit(3)
                        .map(box -> box.layout().decode(box.nextId()).node()))
                .hasSize(3)
                .doesNotHaveDuplicates();
    }

    @Test
    void generatorsThatAreNeverClosedDrawOneWarning() {
        IntStream.range(0, 20).forEach(i -> keep(box().open()));
        assertThat(logged)
                .filteredOn(line -> line.startsWith("WARNING"))
                .singleElement()
                .asString()
                .contains("not one per call");
    }

    @Test
    void theLogLeadsFromAnIdToItsBox() {
        Mintmark box = box().open();
        DecodedId id = box.layout().decode(box.nextId());
        box.close();
        String rest = " node id " + id.node() + " as " + box.status().holder() + " at ";
        assertThat(timeAfter("INFO claimed" + rest)).isBeforeOrEqualTo(id.time());
        assertThat(timeAfter("INFO released" + rest)).isAfterOrEqualTo(id.time());
    }

    @Test
    void everyLaneIsHeldWhenOpenReturns() {
        Mintmark box = keep(box().datacenter(1).lanes(64).open());
        assertThat(box.status().nodeIds()).hasSize(64).doesNotHaveDuplicates().allMatch(nodeId -> nodeId >= 512);
        assertThat(box.nextIds(1_000_000)).isSorted();
        assertThat(box.totals().ids()).isEqualTo(1_000_000);
    }

    @Test
    void withEveryNodeIdInUseABoxSaysSoAndStartsWhenOneIsFreed() throws InterruptedException {
        IntStream.range(0, 8).forEach(i -> keep(box().lanes(64).open()));
        Mintmark late = keep(box().start());
        await(() -> late.status().refusal().detail().contains("512 of 512 in use"));
        assertThatThrownBy(late::nextId)
                .isInstanceOf(IdUnavailableException.class)
                .hasMessageStartingWith("no_lease");
        opened.get(0).close();
        late.awaitReady();
        assertThat(late.nextId()).isPositive();
    }

    @Test
    void openGivesUpAfterTwoLeasesAndSaysWhatItWaitedFor() {
        Mintmark holder = keep(box().nodeId(3).open());
        Options hasty = new Options();
        hasty.clock = new Clock() {
            @Override
            public long wallMillis() {
                return System.currentTimeMillis();
            }

            @Override
            public long monotonicNanos() {
                return System.nanoTime() * 30;
            }
        };
        assertThatThrownBy(() -> new Mintmark.Builder(hasty)
                        .registry("file:" + folder)
                        .nodeId(3)
                        .open())
                .isInstanceOf(RegistryException.class)
                .hasMessageContainingAll("gave up", "node id 3", holder.status().holder());
    }

    @Test
    void aSuspendIsSurvivedAndAnAlarmReachesTheListener() throws InterruptedException {
        ManualClock clock = new ManualClock();
        Options options = new Options();
        options.clock = clock;
        BlockingQueue<Alarm> alarms = new LinkedBlockingQueue<>();
        Mintmark box = keep(new Mintmark.Builder(options)
                .registry("file:" + folder)
                .onAlarm(alarms::add)
                .open());
        clock.step(3_600_000);
        assertThat(box.layout().decode(box.nextId()).time()).isEqualTo("2027-01-01T01:00:00Z");
        assertThat(box.status().leaseRemaining()).hasSeconds(30);

        clock.step(-2000);
        assertThatThrownBy(box::nextId).hasMessageStartingWith("clock_moved_back");
        assertThat(alarms.take().kind()).isEqualTo(Alarm.Kind.CLOCK_MOVED_BACK);
        assertThat(logged).anyMatch(line -> line.startsWith("SEVERE alarm clock_moved_back"));
        assertThat(box.totals().alarms()).containsEntry(Alarm.Kind.CLOCK_MOVED_BACK, 1L);
    }

    @Test
    void aCallAllocatesNothingEvenWhenItWaits() {
        Mintmark box = keep(box().open());
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long fewestBytes = Long.MAX_VALUE;
        for (int round = 0; round < 5; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 200_000; i++) {
                box.nextId();
            }
            fewestBytes = Math.min(fewestBytes, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(fewestBytes).isZero();
    }

    @Test
    void aRegistryOfAnotherDataCentreIsRefusedUntilInitAddsIt() throws IOException {
        box().open().close();
        Map<String, String> before = records();
        assertThatThrownBy(() -> box().datacenter(1).open())
                .isInstanceOf(RegistryException.class)
                .hasMessageContaining("mintmark init --datacenter 1");
        assertThat(records()).isEqualTo(before);
        try (Registry registry = box().datacenter(1).openRegistry()) {
            assertThat(registry.init())
                    .isEqualTo(registry.init())
                    .extracting(Registry.Description::datacenters)
                    .isEqualTo(List.of(0, 1));
        }
        Mintmark box = keep(box().datacenter(1).open());
        assertThat(box.layout().decode(box.nextId()).datacenter()).isEqualTo(1);
    }

    @Test
    void aRegistryKeepsItsLayout() throws IOException {
        box().open().close();
        Map<String, String> before = records();
        assertThatThrownBy(() -> box().layout(Layout.JS_SAFE).open())
                .isInstanceOf(RegistryException.class)
                .hasMessageContainingAll("time=41", "js-safe");
        assertThatThrownBy(() -> box().layout(Layout.JS_SAFE).openRegistry().init())
                .isInstanceOf(RegistryException.class);
        assertThat(records()).isEqualTo(before);
    }

    /** Format 1, as released. Every later release must open it. */
    @Test
    void aRegistryOfFormatOneOpens() throws IOException {
        Files.writeString(
                folder.resolve("header"),
                "format=1 notBefore=0 longestLease=30000 datacenters=0 "
                        + "layout=time=41,node=2,sequence=12,epoch=2020-01-01T00:00:00Z registry=00000000000000ab\n");
        Files.writeString(
                folder.resolve("node-0"), "mintUntil=3000000000000 holder=web-1/7/00ff token=0123456789abcdef\r\n");
        Files.writeString(folder.resolve("node-1"), "mintUntil=1700000000000 holder= token=fedcba9876543210");
        Registry.Nodes nodes = box().openRegistry().nodes();
        assertThat(nodes.inUse())
                .containsExactly(new Registry.Node(
                        new Results.Node(0, 0, "web-1/7/00ff", Instant.ofEpochMilli(3_000_000_000_000L), false)));
        assertThat(nodes.free()).isEqualTo(Map.of(0, 1));
        // The layout has no spare ids, so the box waits for the registry's first fence.
        ManualClock clock = new ManualClock();
        Options options = new Options();
        options.clock = clock;
        Mintmark.Builder box =
                new Mintmark.Builder(options).registry("file:" + folder).layout(TWO_NODE_IDS);
        box.openRegistry().init();
        clock.pass(42_001);
        assertThat(keep(box.open()).status())
                .extracting(Status::nodeIds, Status::registryId)
                .containsExactly(List.of(1), "00000000000000ab");
    }

    @Test
    void aFolderThatCannotBeWrittenIsNamed() throws IOException {
        Path file = Files.createFile(folder.resolve("a-file"));
        assertThatThrownBy(() -> Mintmark.builder()
                        .registry("file:" + file + "/registry")
                        .open())
                .isInstanceOf(RegistryException.class)
                .hasMessageContainingAll(file.toString(), "make it writable");
    }

    @Test
    void mistakesAreNamedBeforeTheRegistryIsTouched() {
        Map<String, Runnable> mistakes = Map.ofEntries(
                Map.entry("--standalone if", () -> Mintmark.builder().open()),
                Map.entry("drop one", () -> box().standalone().open()),
                Map.entry("--node-id 1024", () -> box().nodeId(1024).open()),
                Map.entry("--node-id -1", () -> box().nodeId(-1).open()),
                Map.entry(
                        "--node-id 512 is outside data centre 0, which owns 0-511",
                        () -> box().nodeId(512).open()),
                Map.entry("--datacenter 2", () -> box().datacenter(2)),
                Map.entry("--lanes 65", () -> box().lanes(65)),
                Map.entry("--lanes 2 asks", () -> box().lanes(2).nodeId(1).open()),
                Map.entry(
                        "--lanes 3 is more",
                        () -> box().lanes(3).layout(TWO_NODE_IDS).open()),
                Map.entry("--lease 5s", () -> box().lease(Duration.ofSeconds(5))),
                Map.entry("--max-clock-step 11s", () -> box().maxClockStep(Duration.ofSeconds(11))),
                Map.entry(
                        "no known scheme",
                        () -> box().registry("consul://127.0.0.1").open()),
                Map.entry(
                        "io.mintmark:mintmark-etcd",
                        () -> box().registry("etcd://127.0.0.1").open()),
                Map.entry("names no folder", () -> box().registry("file:~/ids").open()),
                Map.entry(
                        "correct the clock or the layout",
                        () -> box().layout(Layout.parse("time=20,node=2,sequence=2,epoch=2020-01-01T00:00:00Z"))
                                .open()));
        mistakes.forEach((cause, mistake) ->
                assertThatIllegalArgumentException().isThrownBy(mistake::run).withMessageContaining(cause));
        assertThat(folder).isEmptyDirectory();
    }

    private Mintmark.Builder box() {
        return Mintmark.builder().registry("file:" + folder);
    }

    private Mintmark keep(Mintmark box) {
        opened.add(box);
        return box;
    }

    private Map<String, String> records() throws IOException {
        Map<String, String> records = new HashMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                records.put(file.getFileName().toString(), Files.readString(file));
            }
        }
        return records;
    }

    private Instant timeAfter(String prefix) {
        return Instant.parse(logged.stream()
                .filter(line -> line.startsWith(prefix))
                .findFirst()
                .orElseThrow()
                .substring(prefix.length()));
    }

    static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(5);
        }
    }
}
