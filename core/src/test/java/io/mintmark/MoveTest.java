package io.mintmark;

import static io.mintmark.internal.clock.ManualClock.T;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.mintmark.internal.clock.ManualClock;
import io.mintmark.internal.config.Options;
import io.mintmark.internal.lease.LeaseRecord;
import io.mintmark.internal.result.Results;
import io.mintmark.store.MemoryStore;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Moves between stores in memory. Of the 32 node ids, 1 is held, 2 released, 3 run out, and 4 reserved. */
class MoveTest {
    private static final Layout LAYOUT = Layout.parse("time=41,node=5,sequence=4,epoch=2020-01-01T00:00:00Z");
    private static final Map<Integer, Long> BOUNDS = Map.of(1, T + 30_000, 2, T + 5, 3, T - 1, 4, 0L);

    private final ManualClock clock = new ManualClock();
    private final MemoryStore old = new MemoryStore(clock::wallMillis);
    private final MemoryStore fresh = new MemoryStore(clock::wallMillis);
    private IntConsumer beforeWrite = count -> {};
    private IntConsumer afterWrite = count -> {};
    private int writes;

    @BeforeEach
    void fill() {
        clock.set(T);
        old.entries.clear();
        fresh.entries.clear();
        box(old).assumeNew(true).openRegistry().init();
        registry(old).reserve(List.of(4));
        Map.of(1, "a", 2, "", 3, "z")
                .forEach((nodeId, holder) ->
                        old.entries.put("node-" + nodeId, new LeaseRecord(BOUNDS.get(nodeId), holder, 9).encode()));
        writes = 0;
    }

    @Test
    void freeIdsMoveAtOnceAndTheRestAtTheFinish() {
        assertThat(move(false)).isEqualTo(new Registry.Moved(new Results.Moved(29, 3, List.of("a"), false)));
        assertThat(registry(old).nodes().free()).isEqualTo(Map.of(0, 2));
        assertThat(registry(fresh).describe().id())
                .isEqualTo(registry(old).describe().id());
        assertThat(registry(fresh).era().move())
                .isNotNull()
                .isEqualTo(registry(old).era().move());
        assertThatThrownBy(() -> move(true)).hasMessageContaining("a still holds node id 1");
        assertThatThrownBy(() -> registry(old).unreserve(List.of(4))).hasMessageContaining("other store of a move");
        assertThat(registry(old).findDamage()).isEmpty();

        clock.pass(30_001);
        assertThat(move(true))
                .isEqualTo(new Registry.Moved(new Results.Moved(32, 0, List.of(), true)))
                .isEqualTo(move(true));
        assertThatItIsFinished();
        assertThatThrownBy(box(old)::open).hasMessageContaining("has moved to another store");
    }

    /** The write either never arrives, or lands and gets no reply. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMoveThatIsKilledAtAnyWriteIsSafeAndGoesOn(boolean lands) {
        int killedRuns = 0;
        for (int fatal = 1; ; fatal++) {
            fill();
            int killAt = fatal;
            IntConsumer kill = count -> {
                assertThatNoIdIsClaimableInBoth();
                if (count == killAt) {
                    throw new IllegalStateException("killed");
                }
            };
            beforeWrite = lands ? count -> {} : kill;
            afterWrite = lands ? kill : count -> {};
            for (boolean finish : List.of(false, true)) {
                Throwable failure = catchThrowable(() -> move(finish));
                if (failure != null) {
                    assertThat(failure).hasMessageContaining("killed");
                    killedRuns++;
                    move(finish);
                }
                clock.pass(30_001);
            }
            beforeWrite = afterWrite = count -> {};
            assertThatItIsFinished();
            if (writes < fatal) {
                break;
            }
        }
        assertThat(killedRuns)
                .as("a block, a hand-over in two writes, a reserved past, and five more")
                .isEqualTo(3 * 32 + 1 + 5);
    }

    @Test
    void aTargetThatHoldsAnythingElseIsRefused() {
        box(fresh).openRegistry().init();
        Map<String, String> before = fresh.list();
        assertThatThrownBy(() -> move(false)).hasMessageContaining("--to holds a registry already");
        assertThatThrownBy(() -> registry(old).moveTo(registry(old), false))
                .hasMessageContaining("--to holds a registry already");
        assertThat(fresh.entries).isEqualTo(before);
    }

    @Test
    void aSecondTargetGetsNothing() {
        move(false);
        MemoryStore third = new MemoryStore(clock::wallMillis);
        assertThatThrownBy(() -> registry(old).moveTo(registry(third), false))
                .hasMessageContaining("another store than --to");
        assertThatThrownBy(() -> registry(fresh).moveTo(registry(third), false))
                .hasMessageContaining("finish that one first");
        assertThat(third.entries).isEmpty();
    }

    @Test
    void aSourceThatIsRestoredToBeforeTheMoveIsRefused() {
        Map<String, String> backup = old.list();
        move(false);
        old.entries.clear();
        old.entries.putAll(backup);
        assertThatThrownBy(() -> move(false)).hasMessageContaining("--to holds a registry already");
    }

    @Test
    void aNewEraInTheSourceStopsTheMoveBeforeAnIdIsFreed() {
        afterWrite =
                count -> old.era = old.entries.values().stream().anyMatch(text -> text.contains("moved:")) ? "2" : "1";
        assertThatThrownBy(() -> move(false)).hasMessageContaining("during the move");
        assertThat(records(fresh).values()).allMatch(LeaseRecord::isMoved);
    }

    @Test
    void anIdThatABoxClaimsFirstStaysBehind() {
        beforeWrite = count -> {
            if (fresh.entries.containsKey("header")) {
                old.entries.put("node-5", new LeaseRecord(T + 30_000, "quick", 9).encode());
            }
        };
        old.entries.put("node-5", new LeaseRecord(T - 1, "", 9).encode());
        move(false);
        assertThat(records(fresh).get(5).isMoved()).isTrue();
    }

    private void assertThatNoIdIsClaimableInBoth() {
        if (fresh.entries.containsKey("header")) {
            Map<Integer, LeaseRecord> here = records(old);
            assertThat(records(fresh))
                    .hasSize(32)
                    .allSatisfy((nodeId, there) -> assertThat(there.isMoved()
                                    || (here.containsKey(nodeId)
                                            && here.get(nodeId).isMoved()))
                            .isTrue());
        }
    }

    private void assertThatItIsFinished() {
        assertThat(records(old).values()).hasSize(32).allMatch(LeaseRecord::isMoved);
        assertThat(records(fresh).values())
                .noneMatch(LeaseRecord::isMoved)
                .filteredOn(LeaseRecord::isReserved)
                .containsExactly(records(fresh).get(4));
        List.of(1, 2, 3)
                .forEach(nodeId ->
                        assertThat(records(fresh).get(nodeId).mintUntilMillis()).isEqualTo(BOUNDS.get(nodeId)));
        assertThat(registry(fresh).era().move()).isNull();
    }

    private Registry.Moved move(boolean finish) {
        return registry(watched(old)).moveTo(registry(watched(fresh)), finish);
    }

    private static Map<Integer, LeaseRecord> records(MemoryStore store) {
        return LeaseRecord.parseAll(store.list()).records();
    }

    private Registry registry(Store store) {
        return box(store).openRegistry();
    }

    private Mintmark.Builder box(Store store) {
        Options options = new Options();
        options.clock = clock;
        return new Mintmark.Builder(options).store(store).datacenter(0).layout(LAYOUT);
    }

    private Store watched(MemoryStore real) {
        return new Store() {
            @Override
            public boolean compareAndSet(String key, String expected, String value) throws StoreException {
                beforeWrite.accept(++writes);
                boolean written = real.compareAndSet(key, expected, value);
                afterWrite.accept(writes);
                return written;
            }

            @Override
            public String read(String key) {
                return real.read(key);
            }

            @Override
            public Map<String, String> list() {
                return real.list();
            }

            @Override
            public long clockMillis() {
                return real.clockMillis();
            }

            @Override
            public String era(String last) {
                return real.era(last);
            }

            @Override
            public void close() {}
        };
    }
}
