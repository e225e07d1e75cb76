package io.mintmark.internal.mint;

import static io.mintmark.internal.clock.ManualClock.T;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.DecodedId;
import io.mintmark.Layout;
import io.mintmark.internal.clock.Clock;
import io.mintmark.internal.clock.ManualClock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MintTest {
    private static final Layout LAYOUT = Layout.DEFAULT;

    private final ManualClock clock = new ManualClock();
    private final Mint mint = new Mint(LAYOUT, clock, 0);

    @Test
    void grantsThatBreakAnInvariantAreNotUsed() {
        Grant good = new Grant(5, 0, Long.MAX_VALUE);
        for (Grant bad : List.of(good, new Grant(-1, 0, T), new Grant(1024, 0, T))) {
            assertThatThrownBy(() -> mint.grant(List.of(good, bad))).isInstanceOf(BrokenInvariant.class);
            assertThat(mint.take(1)).isEqualTo(Mint.NONE);
        }
    }

    @Test
    void aGrantExcludesItsFloorAndIncludesItsEnd() {
        mint.grant(List.of(new Grant(5, T, T + 2)));
        assertThat(mint.take(1)).isEqualTo(Mint.NONE);
        clock.pass(1);
        assertThat(LAYOUT.decode(mint.take(1)))
                .extracting(DecodedId::node, DecodedId::time)
                .containsExactly(5, Instant.ofEpochMilli(T + 1));
        clock.pass(1);
        assertThat(mint.take(1)).isPositive();
        clock.pass(1);
        assertThat(mint.take(1)).isEqualTo(Mint.NONE);
    }

    @Test
    void theFirstMillisecondOfALayoutNeedsAGrantToo() {
        clock.set(LAYOUT.epoch().toEpochMilli());
        assertThat(mint.take(1)).isEqualTo(Mint.NONE);
        mint.grant(List.of(new Grant(0, 0, T), new Grant(1, 0, T)));
        assertThat(mint.take(1)).isPositive();
    }

    @Test
    void aBusyMintUsesEveryIdOfEveryLaneInAscendingOrder() {
        mint.grant(List.of(new Grant(9, 0, T + 9), new Grant(2, 0, T + 9)));
        takeAll();
        clock.pass(1);
        List<Long> ids = takeAll();
        assertThat(ids).hasSize(2 * 4096).isSorted().doesNotHaveDuplicates();
        assertThat(ids.stream().map(id -> LAYOUT.decode(id).node()).distinct()).containsExactly(2, 9);
    }

    @Test
    void aMintThatWasBusyScattersAgainAfterARest() {
        mint.grant(List.of(new Grant(2, 0, T + 9)));
        takeAll();
        clock.pass(2);
        assertThat(LAYOUT.decode(mint.take(1)).sequence()).isBetween(1, 1023);
    }

    @Test
    void aLowerNodeIdWaitsForTheNextMillisecond() {
        mint.grant(List.of(new Grant(9, 0, T + 9)));
        takeAll();
        mint.grant(List.of(new Grant(2, 0, T + 9)));
        assertThat(mint.take(1)).isEqualTo(Mint.NONE);
        clock.pass(1);
        assertThat(LAYOUT.decode(mint.take(1)).node()).isEqualTo(2);
    }

    @Test
    void aRunEndsWithItsSequence() {
        mint.grant(List.of(new Grant(2, 0, T)));
        long first = mint.take(10);
        assertThat(mint.runLength(first, 10)).isEqualTo(10);
        long second = mint.take(9999);
        assertThat(second).isEqualTo(first + 10);
        assertThat(LAYOUT.decode(second + mint.runLength(second, 9999) - 1))
                .extracting(DecodedId::node, DecodedId::sequence)
                .containsExactly(2, 4095);
        assertThat(mint.take(1)).isEqualTo(Mint.NONE);
    }

    /** One ID a millisecond; an order and its item every 10 ms; one ID a second; one every 1,024 ms. */
    @ParameterizedTest
    @CsvSource({"1,1,16", "10,2,16", "1000,1,16", "1024,1,16", "1,1,1024"})
    void aQuietBoxSpreadsItsIdsEvenlyOverShards(int everyMillis, int idsEachTime, int shards) {
        mint.grant(List.of(new Grant(5, 0, Long.MAX_VALUE)));
        int[] orders = new int[shards];
        for (int i = 0; i < 1000 * shards; i++) {
            clock.pass(everyMillis);
            orders[(int) (mint.take(idsEachTime) % shards)]++;
        }
        assertThat(IntStream.of(orders)).allSatisfy(count -> assertThat(count).isBetween(850, 1150));
    }

    @Test
    void twoMintsThatShareANodeIdAndTheirMillisecondsSeldomMintTheSameId() {
        Mint other = new Mint(LAYOUT, clock, 0x5EED_5EED_5EEDL);
        mint.grant(List.of(new Grant(5, 0, Long.MAX_VALUE)));
        other.grant(List.of(new Grant(5, 0, Long.MAX_VALUE)));
        int equal = 0;
        for (int i = 0; i < 100_000; i++) {
            clock.pass(1);
            equal += mint.take(1) == other.take(1) ? 1 : 0;
        }
        assertThat(equal).isBetween(50, 150);
    }

    @Test
    void closingEndsMintingAndGivesTheLastMillisecond() {
        mint.grant(List.of(new Grant(5, 0, T + 9)));
        mint.take(1);
        assertThat(mint.close()).isEqualTo(T);
        assertThat(mint.take(1)).isEqualTo(Mint.NONE);
        clock.pass(3);
        assertThat(mint.take(1)).isEqualTo(Mint.NONE);
        assertThat(mint.close()).isEqualTo(T);
    }

    @Test
    void aThreadThatPausesAfterReadingTheClockCannotMintOnceClosed() {
        AtomicReference<Mint> self = new AtomicReference<>();
        self.set(new Mint(
                LAYOUT,
                wall(() -> {
                    self.get().close();
                    return T;
                }),
                0));
        self.get().grant(List.of(new Grant(5, 0, T)));
        assertThat(self.get().take(1)).isEqualTo(Mint.NONE);
    }

    @Test
    void aThreadThatKeepsLosingTheRaceGetsNothing() {
        AtomicReference<Mint> self = new AtomicReference<>();
        AtomicBoolean rivalsTurn = new AtomicBoolean();
        self.set(new Mint(
                LAYOUT,
                wall(() -> {
                    if (!rivalsTurn.getAndSet(true)) {
                        self.get().take(1);
                        rivalsTurn.set(false);
                    }
                    return T;
                }),
                0));
        self.get().grant(List.of(new Grant(5, 0, T)));
        assertThat(self.get().take(1)).isEqualTo(Mint.NONE);
    }

    @Test
    void theCountIsExactThroughScatteredStartsLanesAndClosing() {
        mint.grant(List.of(new Grant(9, 0, T + 99), new Grant(10, 0, T + 99)));
        assertThat(mint.idCount()).isZero();
        long taken = 0;
        for (int rest : new int[] {0, 1, 5, 0, 1}) {
            clock.pass(rest);
            taken += mint.take(1) == Mint.NONE ? 0 : 1;
            assertThat(mint.idCount()).isEqualTo(taken);
            taken += takeAll().size();
            assertThat(mint.idCount()).isEqualTo(taken);
        }
        mint.close();
        assertThat(mint.idCount()).isEqualTo(taken);
    }

    @Test
    void aRaceThatIsLostForANewMillisecondCountsNothing() {
        AtomicReference<Mint> self = new AtomicReference<>();
        AtomicBoolean rivalHasRun = new AtomicBoolean();
        self.set(new Mint(
                LAYOUT,
                wall(() -> {
                    if (!rivalHasRun.getAndSet(true)) {
                        self.get().take(7);
                    }
                    return T;
                }),
                0));
        self.get().grant(List.of(new Grant(5, 0, T)));
        assertThat(self.get().take(1)).isPositive();
        assertThat(self.get().idCount()).isEqualTo(8);
    }

    /** With a new millisecond for each ID, any ID that slips in between the two halves of a close shows. */
    @Test
    void noIdIsLaterThanTheMillisecondThatCloseReturns() throws Exception {
        for (int round = 0; round < 2000; round++) {
            AtomicLong ticking = new AtomicLong(T);
            Mint racing = new Mint(LAYOUT, wall(ticking::incrementAndGet), 0);
            racing.grant(List.of(new Grant(5, 0, Long.MAX_VALUE)));
            FutureTask<Long> minter = new FutureTask<>(() -> {
                long last = 0;
                for (long id = racing.take(1); id != Mint.NONE; id = racing.take(1)) {
                    last = id;
                }
                return last;
            });
            new Thread(minter).start();
            while (ticking.get() < T + 100) {
                Thread.onSpinWait();
            }
            long closedAt = racing.close();
            assertThat(LAYOUT.decode(minter.get()).time().toEpochMilli()).isEqualTo(closedAt);
        }
    }

    private static Clock wall(LongSupplier millis) {
        return new Clock() {
            @Override
            public long wallMillis() {
                return millis.getAsLong();
            }

            @Override
            public long monotonicNanos() {
                return 0;
            }
        };
    }

    private List<Long> takeAll() {
        return LongStream.generate(() -> mint.take(1))
                .limit(100_000)
                .takeWhile(id -> id != Mint.NONE)
                .boxed()
                .toList();
    }
}
