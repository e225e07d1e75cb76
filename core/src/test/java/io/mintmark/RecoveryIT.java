package io.mintmark;

import static io.mintmark.MintmarkTest.await;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.Alarm.Kind;
import io.mintmark.internal.clock.ManualClock;
import io.mintmark.internal.config.Options;
import io.mintmark.internal.mint.BrokenInvariant;
import io.mintmark.store.MemoryStore;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A box's own threads under errors, interrupts and listeners that throw, and what it says of a failure's cause. */
@Timeout(60)
class RecoveryIT {
    private static final Logger LOG = Logger.getLogger("io.mintmark");

    private interface Fault {
        void after(String method) throws Exception;
    }

    private final ManualClock clock = new ManualClock();
    private final MemoryStore memory = new MemoryStore(clock::wallMillis);
    private final BlockingQueue<Alarm> alarms = new LinkedBlockingQueue<>();
    private final List<LogRecord> logged = new CopyOnWriteArrayList<>();
    private volatile Fault fault = method -> {};
    private volatile boolean logThrows;
    private volatile Thread renewer;

    private final StreamHandler handler = new StreamHandler() {
        @Override
        public synchronized void publish(LogRecord line) {
            if (logThrows) {
                throw new AssertionError("broken handler");
            }
            logged.add(line);
        }
    };

    @BeforeEach
    void recordTheLog() {
        LOG.setUseParentHandlers(false);
        LOG.setLevel(Level.FINE);
        LOG.addHandler(handler);
    }

    @AfterEach
    void restoreTheLog() {
        LOG.setLevel(null);
        LOG.removeHandler(handler);
    }

    @ParameterizedTest
    @ValueSource(strings = {"clockMillis", "compareAndSet", "read", "era"})
    void anErrorFromTheStoreIsAnAlarm(String failing) throws InterruptedException {
        try (Mintmark box = box().open()) {
            Error error = failOnce(failing);
            assertRenews(box);
            assertThat(alarms.take().message()).contains("unable to create native thread");
            assertThat(box.totals().alarms()).containsEntry(Kind.INTERNAL_ERROR, 1L);
            assertThat(logged).anyMatch(line -> line.getLevel().equals(Level.FINE) && error.equals(line.getThrown()));
        }
    }

    @Test
    void anErrorInAListingFailsThatListingAlone() {
        try (Mintmark box = box().open()) {
            Error error = failOnce("list");
            assertThatThrownBy(box.nodes(Duration.ZERO)::get).rootCause().isSameAs(error);
            assertThat(box.nodes(Duration.ZERO).join().inUse()).hasSize(1);
        }
    }

    @Test
    void aStrayInterruptIsAnAlarm() throws InterruptedException {
        try (Mintmark box = box().open()) {
            Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().equals("mintmark-alarms"))
                    .forEach(Thread::interrupt);
            renewer.interrupt();
            assertThat(alarms.take().message()).contains("InterruptedException");
            assertRenews(box);
        }
        assertThat(renewer.isAlive()).isFalse();
    }

    @Test
    void aFailureThatAnInterruptCausedDoesNotRejectAStartingBox() throws InterruptedException {
        fault = method -> {
            fault = later -> {};
            Thread.currentThread().interrupt();
            throw StoreException.permanent("closed by an interrupt");
        };
        try (Mintmark box = box().start()) {
            assertThat(alarms.take().kind()).isEqualTo(Kind.INTERNAL_ERROR);
            assertRenews(box);
        }
    }

    @Test
    void aLogHandlerThatThrowsStopsNeitherTheBoxNorItsListeners() throws InterruptedException {
        logThrows = true;
        try (Mintmark box = box().open()) {
            assertThat(alarms.take().message()).contains("a log handler threw", "broken handler");
            assertRenews(box);
            stepBack(box);
            assertThat(alarms.take().kind()).isEqualTo(Kind.CLOCK_MOVED_BACK);
        }
    }

    @Test
    void aListenerThatThrowsKeepsNoLaterOneFromHearing() throws InterruptedException {
        BlockingQueue<Alarm> later = new LinkedBlockingQueue<>();
        try (Mintmark box = box().onAlarm(alarm -> {
                    throw new IllegalStateException("broken listener");
                })
                .onAlarm(later::add)
                .open()) {
            stepBack(box);
            assertThat(later.take().kind()).isEqualTo(Kind.CLOCK_MOVED_BACK);
            assertThat(later.take().message()).contains("broken listener");
            assertThat(box.totals().alarms()).containsEntry(Kind.INTERNAL_ERROR, 1L);
        }
    }

    @Test
    void aListenerThatFindsTheHeapFullHearsLater() throws InterruptedException {
        AtomicBoolean full = new AtomicBoolean(true);
        CountDownLatch heard = new CountDownLatch(1);
        try (Mintmark box = box().onAlarm(alarm -> {
                    if (full.getAndSet(false)) {
                        throw new OutOfMemoryError();
                    }
                    heard.countDown();
                })
                .open()) {
            stepBack(box);
            assertThat(heard.await(30, SECONDS)).isTrue();
            assertThat(box.totals().alarms()).containsEntry(Kind.INTERNAL_ERROR, 0L);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseSerialGC", "-XX:+UseG1GC"})
    void aBoxOutlivesAFullHeap(String collector, @TempDir Path folder) throws IOException, InterruptedException {
        Path output = folder.resolve("output");
        Process application = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx16m",
                        collector,
                        "-cp",
                        System.getProperty("java.class.path"),
                        FullHeap.class.getName(),
                        folder.resolve("registry").toString())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            application.waitFor(45, SECONDS);
            assertThat(Files.readString(output))
                    .contains("alarm internal_error", "OutOfMemoryError", "the next ID is larger: true", "released");
        } finally {
            application.destroyForcibly();
        }
    }

    @Test
    void aFailureKeepsItsCause() {
        IOException cause = new IOException("the driver's own words");
        fault = method -> {
            throw StoreException.permanent("no entry", cause);
        };
        try (Registry registry = box().openRegistry()) {
            for (Runnable call : List.<Runnable>of(box()::open, registry::init, registry::nodes)) {
                logged.clear();
                assertThatThrownBy(call::run)
                        .isInstanceOf(RegistryException.class)
                        .rootCause()
                        .isSameAs(cause);
                assertThat(logged)
                        .filteredOn(line -> line.getLevel().equals(Level.FINE))
                        .first()
                        .satisfies(
                                line -> assertThat(line.getThrown()).rootCause().isSameAs(cause));
            }
        }
    }

    @Test
    void aStartedBoxThatTheRegistryRejectsSaysWhy() throws InterruptedException {
        box().open().close();
        try (Mintmark box = box().layout(Layout.JS_SAFE).start()) {
            assertThatThrownBy(box::awaitReady).hasMessageContaining("the registry's layout is");
            renewer.join();
            assertThat(box.status().refusal().detail()).contains("the registry's layout is");
            assertThatThrownBy(box::nextId).hasMessageContaining("the registry's layout is");
            assertThat(logged)
                    .filteredOn(line -> line.getLevel().equals(Level.SEVERE))
                    .singleElement()
                    .satisfies(line -> assertThat(line.getMessage()).contains("the registry's layout is"));
        }
    }

    @Test
    void openWaitsForOneLaneAndStatusNamesOnlyLeasesThatRun() throws InterruptedException {
        CountDownLatch opened = new CountDownLatch(1);
        AtomicInteger listings = new AtomicInteger();
        fault = method -> {
            // The first listing is for the registry's birth, and the second for the first lane.
            if (method.equals("list") && listings.incrementAndGet() == 3) {
                opened.await();
            }
        };
        try (Mintmark box = box().lanes(64).open()) {
            assertThat(box.nextId()).isPositive();
            assertThat(box.status().nodeIds()).hasSize(1);
            opened.countDown();
            await(() -> box.status().nodeIds().size() == 64);

            fault = method -> {
                throw StoreException.temporary("down");
            };
            clock.pass(30_001);
            assertThat(box.status().nodeIds()).isEmpty();
        }
    }

    @Test
    void closeReleasesAsManyLanesAsTimeAllowsAndSaysSo() throws InterruptedException {
        Mintmark box = box().lanes(64).open();
        await(() -> box.status().nodeIds().size() == 64);
        fault = method -> Thread.sleep(150);
        box.close();
        renewer.join();
        assertThat(memory.entries.values())
                .filteredOn(record -> record.contains("holder= "))
                .hasSizeBetween(1, 63);
        assertThat(box.status().nodeIds()).isEmpty();
        assertThat(logged).anyMatch(line -> line.getMessage().contains("will run out by itself"));
        assertThat(alarms).isEmpty();
    }

    @Test
    void aBrokenInvariantStopsTheBoxForGoodAndReleasesNothing() throws InterruptedException {
        try (Mintmark box = box().open()) {
            box.nextId();
            Map<String, String> before = Map.copyOf(memory.entries);
            fault = method -> BrokenInvariant.check(false, "a rule");
            clock.pass(31_000);
            await(() -> !box.status().ready() && !renewer.isAlive());

            assertThatThrownBy(box::nextId)
                    .hasMessageStartingWith("no_lease: this box has stopped: broken invariant: a rule");
            assertThat(alarms.take().message()).contains("stopped minting", "a rule");
            assertThat(box.status().nodeIds()).isEmpty();
            assertThat(memory.entries).isEqualTo(before);
        }
    }

    /** A box on a store that makes each call, and then runs the fault. */
    private Mintmark.Builder box() {
        Store store = (Store) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                    Object result = method.invoke(memory, arguments);
                    if (List.of(method.getExceptionTypes()).contains(StoreException.class)) {
                        renewer = Thread.currentThread();
                        fault.after(method.getName());
                    }
                    return result;
                });
        Options options = new Options();
        options.clock = clock;
        return new Mintmark.Builder(options)
                .store(store)
                .datacenter(0)
                .assumeNew(true)
                .onAlarm(alarms::add);
    }

    private Error failOnce(String failing) {
        Error error = new OutOfMemoryError("unable to create native thread");
        fault = method -> {
            if (method.equals(failing)) {
                fault = later -> {};
                throw error;
            }
        };
        return error;
    }

    /** Lets the grant run out, so that only a living renewer can make the box ready again. */
    private void assertRenews(Mintmark box) throws InterruptedException {
        clock.pass(31_000);
        await(() -> {
            clock.pass(50);
            return box.status().ready();
        });
        assertThat(box.nextId()).isPositive();
    }

    private void stepBack(Mintmark box) {
        box.nextId();
        clock.step(-2000);
        assertThatThrownBy(box::nextId).hasMessageStartingWith("clock_moved_back");
    }
}
