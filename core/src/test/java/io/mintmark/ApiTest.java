package io.mintmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.internal.clock.SystemClock;
import io.mintmark.store.MemoryStore;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What lets the API grow, and lets each front end use its own words. */
class ApiTest {
    @Test
    void aLambdaIsAnIdSourceWithAscendingBatches() {
        IdSource falling = new AtomicLong(10)::decrementAndGet;

        assertThat(falling.nextIds(3)).containsExactly(7, 8, 9);
    }

    @Test
    void resultsAreValues(@TempDir Path folder) {
        try (Registry registry = Mintmark.builder().registry("file:" + folder).openRegistry()) {
            Registry.Description first = registry.init();

            assertThat(registry.describe()).isEqualTo(first).hasSameHashCodeAs(first);
            assertThat(registry.nodes().toString()).startsWith("Nodes[registry=Description[id=" + first.id());
        }
        assertThat(new Registry.Check("a", true, "b"))
                .isNotEqualTo(new Registry.Check("a", false, "b"))
                .hasToString("Check[name=a, holds=true, detail=b]");
    }

    @Test
    void aWrongOptionIsTypedAndSpelledAsTheFrontEndAsks() {
        assertWrong("lanes", "ids.lanes 0 is out of range", builder -> builder.lanes(0));
        assertWrong("registry", "pass ids.standalone if", builder -> builder);
        assertWrong("registry", "ids.registry file:~--a names no folder", builder -> builder.registry("file:~--a"));
        assertWrong(
                "node-id",
                "pass ids.datacenter 1",
                builder -> builder.registry("file:unused").nodeId(700));
    }

    @Test
    void aCommandInAMessageKeepsItsOwnSpelling() {
        MemoryStore store = new MemoryStore(SystemClock.INSTANCE::wallMillis);
        try (Registry registry =
                builder().store(store).datacenter(0).assumeNew(true).openRegistry()) {
            registry.init();
        }

        assertThatThrownBy(builder().store(store).datacenter(0).lease(Duration.ofMinutes(1))::open)
                .hasMessageContainingAll("ids.lease 60000ms is longer", "mintmark init --lease 60000ms");
    }

    @Test
    void aMissingStoreMayBeAFatJarsUnmergedServiceFile() {
        assertThatThrownBy(builder().registry("etcd://127.0.0.1:1")::open)
                .hasMessageContainingAll(
                        "io.mintmark:mintmark-etcd",
                        "META-INF/services/io.mintmark.store.StoreProvider",
                        "mergeServiceFiles()");
    }

    private static Mintmark.Builder builder() {
        return Mintmark.builder().optionNames(option -> "ids." + option);
    }

    private static void assertWrong(String option, String message, UnaryOperator<Mintmark.Builder> options) {
        assertThatThrownBy(() -> options.apply(builder()).open())
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        InvalidOptionException.class,
                        e -> assertThat(e.option()).isEqualTo(option));
    }
}
