package io.mintmark.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.mintmark.Alarm;
import io.mintmark.DecodedId;
import io.mintmark.Layout;
import io.mintmark.Mintmark;
import io.mintmark.Registry;
import io.mintmark.Settling;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.assertj.core.util.Throwables;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every store must do, against its real server. Extend it once for each store. */
public abstract class StoreContract {
    private String registry = "";

    /** Opens another connection to the registry of this name, which starts out empty. */
    protected abstract Store open(String name);

    /** Checks that the store fails for good, and that no cause shows a password, which must hold "secret". */
    public static void assertRefused(String url, String reason) {
        try (Store store = RegistryServer.storeAt(url)) {
            StoreException failure = catchThrowableOfType(StoreException.class, () -> store.read("header"));
            assertThat(failure).hasMessageContaining(reason).matches(StoreException::isPermanent, "is permanent");
            assertThat(Throwables.getStackTrace(failure)).doesNotContain("secret");
        }
    }

    @BeforeEach
    void nameANewRegistry() {
        registry = "r" + UUID.randomUUID().toString().replace("-", "");
    }

    @Test
    void anEmptyStoreHasNothing() throws StoreException {
        try (Store store = open(registry)) {
            assertThat(store.read("header")).isNull();
            assertThat(store.list()).isEmpty();
        }
    }

    @Test
    void aKeyIsCreatedOnlyOnce() throws StoreException {
        try (Store store = open(registry)) {
            assertThat(store.compareAndSet("node-1", null, "first")).isTrue();
            assertThat(store.compareAndSet("node-1", null, "second")).isFalse();
            assertThat(store.read("node-1")).isEqualTo("first");
        }
    }

    @Test
    void aWriteNeedsExactlyTheStoredValue() throws StoreException {
        try (Store store = open(registry)) {
            assertThat(store.compareAndSet("node-1", "abc", "x")).isFalse();
            assertThat(store.read("node-1")).isNull();
            store.compareAndSet("node-1", null, "abc");
            for (String almost : List.of("ABC", "ab", "abcd", "abc ", "")) {
                assertThat(store.compareAndSet("node-1", almost, "x"))
                        .as(almost)
                        .isFalse();
            }
            assertThat(store.compareAndSet("node-1", "abc", "def")).isTrue();
            assertThat(store.compareAndSet("node-1", "abc", "late")).isFalse();
            assertThat(store.read("node-1")).isEqualTo("def");
        }
    }

    @Test
    void anyPrintableTextOutlivesItsConnection() throws StoreException {
        String text =
                IntStream.rangeClosed('!', '~').mapToObj(Character::toString).collect(Collectors.joining(" "));
        try (Store store = open(registry)) {
            store.compareAndSet("header", null, text);
        }
        try (Store store = open(registry)) {
            assertThat(store.read("header")).isEqualTo(text);
        }
    }

    @Test
    void aListingHoldsEveryRecordOfItsRegistryAndNoOther() throws StoreException {
        Map<String, String> written = new HashMap<>();
        try (Store store = open(registry);
                Store neighbour = open(registry + "x")) {
            neighbour.compareAndSet("node-2000", null, "other");
            for (int nodeId = 0; nodeId < 1024; nodeId++) {
                written.put("node-" + nodeId, "value " + nodeId);
                store.compareAndSet("node-" + nodeId, null, "value " + nodeId);
            }
            assertThat(store.list()).isEqualTo(written);
            assertThat(neighbour.read("node-1")).isNull();
        }
    }

    @Test
    void theClockIsUnixTimeRoundedDownByAtMostASecond() throws StoreException {
        try (Store store = open(registry)) {
            long before = System.currentTimeMillis();
            assertThat(store.clockMillis()).isBetween(before - 1000, System.currentTimeMillis());
        }
    }

    @Test
    void theEraOutlastsWritesAndConnections() throws StoreException {
        String era;
        try (Store store = open(registry)) {
            era = store.era("");
            store.compareAndSet("header", null, "a");
            store.compareAndSet("header", "a", "b");
            store.compareAndSet("header", "a", "c");
        }
        try (Store store = open(registry)) {
            assertThat(store.era(era)).isNotEmpty().isEqualTo(era);
        }
    }

    @Test
    void anEmptyStoreGivesItsFirstIdBeforeItHasSettled() {
        try (Mintmark box =
                Mintmark.builder().store(open(registry)).datacenter(0).open()) {
            DecodedId id = box.layout().decode(box.nextId());
            Settling settling = box.status().settling();
            assertThat(box.status().registryCreated()).isNotNull();
            // Only a file registry is known to be new.
            assertThat(settling == null).isEqualTo(box.status().clockOffset() == null);
            if (settling != null) {
                assertThat(id.time()).isBefore(settling.until());
                assertThat(id.node()).isBetween(448, 511);
                assertThat(settling.reason()).contains("just created");
            }
        }
    }

    @Test
    void racingWritersNeverBothWin() throws Exception {
        List<List<Integer>> won = Together.run(8, writer -> {
            List<Integer> mine = new ArrayList<>();
            try (Store store = open(registry)) {
                while (mine.size() < 15) {
                    String seen = store.read("counter");
                    int next = seen == null ? 1 : Integer.parseInt(seen) + 1;
                    if (store.compareAndSet("counter", seen, Integer.toString(next))) {
                        mine.add(next);
                    }
                }
            }
            return mine;
        });
        assertThat(won.stream().flatMap(List::stream))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.rangeClosed(1, 120).boxed().toList());
    }

    @Test
    void twentyBoxesRacingOnAnEmptyStoreShareARegistryAndNoNodeId() throws Exception {
        List<Mintmark> boxes =
                Together.run(20, index -> box(open(registry)).assumeNew(false).open());
        try {
            assertThat(boxes).flatMap(box -> box.status().nodeIds()).hasSize(20).doesNotHaveDuplicates();
            assertThat(boxes.stream().map(box -> box.status().registryId()).distinct())
                    .hasSize(1);
            assertThat(Together.run(20, index -> boxes.get(index).nextIds(2000)).stream()
                            .flatMapToLong(LongStream::of)
                            .distinct()
                            .count())
                    .isEqualTo(40_000);
        } finally {
            boxes.forEach(Mintmark::close);
        }
    }

    @Test
    void aClaimWhoseReplyWasLostIsAdopted() throws StoreException {
        AtomicInteger claims = new AtomicInteger();
        Store forgetful = new ForwardingStore(open(registry)) {
            @Override
            public boolean compareAndSet(String key, @Nullable String expected, String value) throws StoreException {
                boolean written = super.compareAndSet(key, expected, value);
                if (key.startsWith("node-") && claims.incrementAndGet() == 1) {
                    throw StoreException.temporary("the reply was lost");
                }
                return written;
            }
        };
        try (Mintmark box = box(forgetful).open();
                Store store = open(registry)) {
            assertThat(store.list().keySet())
                    .filteredOn(key -> key.startsWith("node-"))
                    .containsExactly("node-" + box.layout().decode(box.nextId()).node());
            assertThat(claims).hasValueGreaterThan(1);
        }
    }

    @Test
    void aReleaseHandsTheNodeIdOnAboveItsLastId() throws StoreException {
        long last;
        try (Mintmark box = box(open(registry)).nodeId(7).open()) {
            last = box.nextId();
        }
        try (Store store = open(registry)) {
            assertThat(store.read("node-7"))
                    .startsWith(
                            "mintUntil=" + Layout.DEFAULT.decode(last).time().toEpochMilli() + " holder= ");
        }
        try (Mintmark successor = box(open(registry)).nodeId(7).open()) {
            assertThat(Layout.DEFAULT.decode(successor.nextId()).time())
                    .isAfter(Layout.DEFAULT.decode(last).time());
        }
    }

    @Test
    void aCorruptRecordStopsNoBoxAndStaysAsItIsUntilItIsRepaired() throws StoreException {
        try (Store store = open(registry);
                Registry prepared = box(open(registry)).openRegistry()) {
            prepared.init();
            store.compareAndSet("node-3", null, "mintUntil=17");
            try (Mintmark box = box(open(registry)).open()) {
                assertThat(Fleet.alarms(box, Alarm.Kind.RECORD_CORRUPT)).isOne();
            }
            assertThat(store.read("node-3")).isEqualTo("mintUntil=17");
            assertThat(prepared.nodes().corrupt()).containsExactly(3);
            assertThat(prepared.check())
                    .filteredOn(check -> !check.holds())
                    .map(Registry.Check::name)
                    .contains("records");

            assertThat(prepared.repair()).map(Registry.Damage::key).containsExactly("node-3");
            assertThat(prepared.check())
                    .filteredOn(check -> !check.name().equals("durability"))
                    .hasSize(7)
                    .allMatch(Registry.Check::holds);
        }
    }

    private static Mintmark.Builder box(Store store) {
        return Mintmark.builder().store(store).datacenter(0).assumeNew(true);
    }
}
