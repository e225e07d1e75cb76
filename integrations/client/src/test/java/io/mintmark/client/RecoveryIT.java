package io.mintmark.client;

import static io.mintmark.client.StubBox.boxesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.IdUnavailableException;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.Child;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Faults of the caller's own process never end the client. */
@Isolated
class RecoveryIT {
    private final Logger logger = Logger.getLogger("io.mintmark.client");
    private final List<Throwable> logged = new CopyOnWriteArrayList<>();
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private volatile boolean logThrows;
    private volatile boolean noThreads;

    private final Handler handler = new Handler() {
        @Override
        public void publish(LogRecord record) {
            if (logThrows) {
                throw new AssertionError("the log is broken");
            }
            if (record.getThrown() != null) {
                logged.add(record.getThrown());
            }
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    @AutoClose
    private final StubBox one = new StubBox(1);

    @AutoClose
    private final StubBox two = new StubBox(2);

    @BeforeEach
    void listenToTheLog() {
        logger.addHandler(handler);
    }

    @AfterEach
    void stopListening() {
        logger.removeHandler(handler);
    }

    @Test
    void aLogHandlerThatThrowsKeepsNoBoxOut() {
        try (MintmarkClient client = builder().build()) {
            logThrows = true;
            one.refusal = "no_lease";
            assertThat(boxesOf(client, 10)).containsExactly(2L);
            one.refusal = null;
            awaitBoth(client);
            logThrows = false;
            awaitLogged(AssertionError.class);
        }
    }

    @Test
    void strayInterruptsEndNoThreadButCloseEndsThemAll() {
        try (MintmarkClient client = builder().build()) {
            for (int i = 0; i < 20; i++) {
                CompletableFuture<Long> id = client.nextIdAsync();
                threads.forEach(Thread::interrupt);
                assertThat(id.join()).isPositive();
            }
            awaitLogged(InterruptedException.class);
        }
        Await.until("all threads have ended", () -> threads.stream().noneMatch(Thread::isAlive));
    }

    @Test
    void withNoThreadToBeHadCallsEndInTimeAndLaterSucceed() {
        noThreads = true;
        try (MintmarkClient client = builder()
                .timeout(Duration.ofSeconds(2))
                .prefetch(10, Duration.ofHours(1))
                .build()) {
            CompletableFuture<Long> id = client.nextIdAsync();
            assertThatThrownBy(client::nextId)
                    .isInstanceOf(IdUnavailableException.class)
                    .hasRootCauseInstanceOf(OutOfMemoryError.class);
            assertThatThrownBy(id::join).hasMessageContaining("unable to create native thread");
            awaitLogged(OutOfMemoryError.class);
            noThreads = false;
            awaitBoth(client);
        }
    }

    @Test
    void theClientOutlivesAHeapThatIsFullForThreeSeconds(@TempDir Path folder) {
        try (Child child = Child.java(
                folder, Map.of("_JAVA_OPTIONS", "-Xmx16m"), FullHeap.class.getName(), List.of(one.url(), two.url()))) {
            child.awaitOutput("filling");
            one.refusal = "no_lease";
            child.awaitOutput("freed");
            one.refusal = null;
            assertThat(child.exitStatus()).as(child::output).isZero();
            assertThat(child.output())
                    .contains("background work failed, and goes on", "OutOfMemoryError", "recovered")
                    .doesNotContain("client is closed");
        }
    }

    /** Calls in every way while its heap is full, and then waits until both boxes serve again. */
    static final class FullHeap {
        private static volatile Object[] ballast;

        public static void main(String[] urls) {
            MintmarkClient.Builder builder = MintmarkClient.builder().servers(urls);
            try (MintmarkClient plain = builder.build();
                    MintmarkClient ahead =
                            builder.prefetch(5, Duration.ofHours(1)).build()) {
                CompletableFuture<?>[] futures = new CompletableFuture<?>[1000];
                plain.nextIdAsync().join();
                ahead.nextId();
                System.nanoTime();
                System.out.println("filling");
                fill();
                long sinceNanos = System.nanoTime();
                for (int i = 0; System.nanoTime() - sinceNanos < 3_000_000_000L; i++) {
                    try {
                        // A little room lets each round fail at another allocation.
                        for (int freed = 0; freed < i % 40 && ballast != null; freed++) {
                            ballast = (Object[]) ballast[0];
                        }
                        futures[i % futures.length] = plain.nextIdAsync();
                        ahead.nextIdAsync().isDone();
                    } catch (OutOfMemoryError expected) {
                        // The application's own thread may well fail.
                    }
                    fill();
                }
                ballast = null;
                System.out.println("freed");
                for (CompletableFuture<?> future : futures) {
                    Await.until("no call hangs", () -> future == null || future.isDone());
                }
                awaitBoth(plain);
                awaitBoth(ahead);
                plain.nextIdAsync().join();
                Await.sleep(Duration.ofMillis(1500)); // The log hears of failures once a second.
                System.out.println("recovered");
            }
        }

        private static void fill() {
            for (int size = ballast == null ? 1 << 16 : 4; size > 0; size /= 4) {
                try {
                    while (true) {
                        Object[] link = new Object[size];
                        link[0] = ballast;
                        ballast = link;
                    }
                } catch (OutOfMemoryError full) {
                    // Smaller pieces may still fit.
                }
            }
        }
    }

    private MintmarkClient.Builder builder() {
        MintmarkClient.Builder builder = MintmarkClient.builder().servers(one.url(), two.url());
        builder.threadFactory = work -> {
            Thread thread = new Thread(work) {
                @Override
                public synchronized void start() {
                    if (noThreads && getName().equals("mintmark-client")) {
                        throw new OutOfMemoryError("unable to create native thread");
                    }
                    super.start();
                }
            };
            threads.add(thread);
            return thread;
        };
        return builder;
    }

    private static void awaitBoth(MintmarkClient client) {
        Await.until("both serve", () -> boxesOf(client, 20).equals(Set.of(1L, 2L)));
    }

    private void awaitLogged(Class<? extends Throwable> type) {
        Await.until("the log has a " + type, () -> logged.stream().anyMatch(type::isInstance));
    }
}
