package io.mintmark.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.mintmark.IdUnavailableException;
import io.mintmark.Refusal;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.Together;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MintmarkClientTest {
    private static final Duration NEVER = Duration.ofMinutes(30);

    @AutoClose
    private final StubBox one = new StubBox(1);

    @AutoClose
    private final StubBox two = new StubBox(2);

    @AutoClose
    private final StubBox far = new StubBox(3);

    @AutoClose
    private MintmarkClient client;

    @Test
    void localBoxesShareTheLoadAndTheFallbackServesOnlyWhileNoneDoes() {
        far.datacenter = 1;
        far.registryId = "r2";
        client = both().fallbackServers(far.url()).hedgeAfter(NEVER).build();
        awaitServing(1, 2);
        assertThat(LongStream.generate(client::nextId)
                        .limit(100)
                        .filter(id -> id % 10 == 1)
                        .count())
                .isEqualTo(50);
        one.refusal = "clock_moved_back";
        assertThat(boxesOf(20)).containsExactly(2L);
        two.close();
        assertThat(boxesOf(20)).containsExactly(3L);
        one.refusal = null;
        awaitServing(1);
    }

    @Test
    void aFrozenBoxIsHedgedEjectedAndBroughtBack() {
        client = both().timeout(NEVER).build();
        awaitServing(1, 2);
        one.freeze();
        int before = one.requests.get();
        assertThat(boxesOf(50)).containsExactly(2L);
        assertThat(one.requests).as("not every other call").hasValueLessThan(before + 4);
        one.thaw();
        awaitServing(1, 2);
    }

    @Test
    void anAnswerThatIsCutShortGivesNoId() {
        one.damage = body -> body.substring(0, body.length() - 2);
        client = both().build();
        assertThat(boxesOf(20)).containsExactly(2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-5 7", "0 7", "7 7", "8 7", "7 8 9", "7", "7 x", "7 9223372036854775808"})
    void nothingOfAWrongAnswerIsHandedOut(String lines) {
        one.damage = body -> lines.replace(' ', '\n') + "\n";
        client = MintmarkClient.builder()
                .servers(one.url())
                .timeout(Duration.ofMillis(300))
                .build();
        long[] ids = {-1, -1};
        Await.until(
                "the answer is the reason",
                () -> catchThrowableOfType(IdUnavailableException.class, () -> client.nextIds(ids))
                        .getMessage()
                        .contains("its answer"));
        assertThat(ids).containsOnly(-1);
    }

    @Test
    void anAnswerThatIsReplayedGivesNoId() {
        one.damage = body -> "71\n";
        client = both().hedgeAfter(NEVER).build();
        assertThat(LongStream.generate(client::nextId).limit(20).toArray())
                .contains(71)
                .doesNotHaveDuplicates();
    }

    @Test
    void theTokenIsAskedForEachRequest() {
        AtomicReference<String> token = new AtomicReference<>("old\n");
        one.token = "old";
        client = MintmarkClient.builder()
                .servers(one.url())
                .token(token::get)
                .timeout(Duration.ofSeconds(2))
                .build();
        assertThat(boxesOf(2)).containsExactly(1L);
        one.token = "new";
        token.set("new");
        assertThat(boxesOf(2)).containsExactly(1L);

        token.set("secret\r\nX-Other: 1");
        assertThatThrownBy(client::nextId)
                .hasMessageContaining("the token supplier failed")
                .hasMessageNotContaining("secret")
                .hasRootCauseInstanceOf(IllegalArgumentException.class);
        token.set("new");
        assertThat(boxesOf(2)).containsExactly(1L);
    }

    /** The small call makes its own request, and the large one waits for the sending thread. */
    @ParameterizedTest
    @ValueSource(ints = {2, 10_001})
    void anInterruptedCallerLeavesAndItsArrayStaysAsItIs(int count) {
        client = MintmarkClient.builder()
                .servers(one.url())
                .timeout(NEVER)
                .hedgeAfter(NEVER)
                .build();
        client.nextId();
        one.freeze();
        Thread caller = Thread.currentThread();
        new Thread(() -> {
                    Await.until("the request has come", () -> one.requests.get() == 2);
                    caller.interrupt();
                })
                .start();
        long[] ids = new long[count];
        Throwable thrown = catchThrowableOfType(IdUnavailableException.class, () -> client.nextIds(ids));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(thrown).hasCauseInstanceOf(InterruptedException.class);
        one.thaw();
        assertThat(boxesOf(5)).containsExactly(1L);
        assertThat(ids).containsOnly(0);
    }

    @Test
    void whenNothingServesTheErrorGivesEachBoxsReason() {
        client =
                both().fallbackServers(far.url()).timeout(Duration.ofSeconds(1)).build();
        one.close();
        two.refusal = "clock_ahead";
        far.freeze();
        IdUnavailableException refusal = catchThrowableOfType(IdUnavailableException.class, client::nextId);
        assertThat(refusal.reason()).isEqualTo(Refusal.Reason.CLOCK_AHEAD);
        assertThat(refusal)
                .hasMessageContainingAll(
                        one.url() + " (Connection refused", two.url() + " (clock_ahead: as told)", far.url() + " (")
                .hasRootCauseInstanceOf(ConnectException.class);
        assertThatThrownBy(client.nextIdAsync()::join).hasCauseInstanceOf(IdUnavailableException.class);
    }

    @Test
    void callsThatWaitTogetherShareARequestUpToABound() {
        client = MintmarkClient.builder()
                .servers(one.url())
                .timeout(NEVER)
                .hedgeAfter(NEVER)
                .build();
        one.freeze();
        List<CompletableFuture<Long>> calls = Stream.generate(client::nextIdAsync)
                .limit(Coalescer.MAX_WAITING_CALLS)
                .toList();
        assertThatThrownBy(client::nextId).hasMessageStartingWith("overloaded");
        one.thaw();
        assertThat(calls.stream().map(CompletableFuture::join).distinct().count())
                .isEqualTo(100_000);
        assertThat(one.requests).hasValueLessThanOrEqualTo(11);
    }

    @Test
    void aLargeBatchAscendsAlthoughSeveralBoxesFillIt() {
        client = both().build();
        awaitServing(1, 2);
        long[] ids = client.nextIds(35_000);
        assertThat(ids).isSorted().doesNotHaveDuplicates();
        assertThat(LongStream.of(ids).map(id -> id % 10).distinct()).containsExactlyInAnyOrder(1L, 2L);
    }

    @Test
    void aCallbackMayAskForAnotherId() {
        client = both().build();
        one.freeze();
        two.freeze();
        CompletableFuture<Long> nested = client.nextIdAsync().thenApply(first -> client.nextId());
        one.thaw();
        assertThat(nested.join()).isPositive();
    }

    @Test
    void aFleetThatCouldMintDuplicatesIsRefused() {
        two.registryId = "r2";
        assertThatThrownBy(both()::build)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll(one.url(), two.url(), "r1", "r2");
        two.datacenter = 1;
        both().build().close();
        two.layout = "js-safe";
        assertThatThrownBy(both()::build).hasMessageContaining("js-safe");
    }

    @Test
    void aBoxThatWasUnreachableIsComparedWhenItAnswersEvenIfTheOtherIsGone() {
        two.registryId = "r2";
        two.freeze();
        client = both().timeout(Duration.ofSeconds(2)).build();
        assertThat(boxesOf(5)).containsExactly(1L);
        one.close();
        two.thaw();
        assertThatThrownBy(client::nextId).hasMessageContaining("could mint the same IDs");
        assertThat(two.requests).hasValue(0);
    }

    @Test
    void aBoxThatChangesItsRegistryIsKeptOutUntilTheOthersFollow() {
        client = both().build();
        awaitServing(1, 2);
        two.registryId = "r2";
        int probes = two.probes.get();
        Await.until("it has been probed twice", () -> {
            assertThat(boxesOf(4)).containsExactly(1L);
            return two.probes.get() > probes + 1;
        });
        one.registryId = "r2";
        awaitServing(1, 2);
    }

    @Test
    void aBoxInServiceIsPutOutOnceItsNewEraProvesToBeACopys() {
        one.reportEra("old", 0, 100);
        two.reportEra("old", 0, 100);
        client = both().build();
        two.reportEra("new", 105, 105);
        int probes = two.probes.get();
        Await.until("it has been probed", () -> two.probes.get() > probes);
        awaitServing(1, 2);

        one.reportEra("old", 0, 110);
        awaitServing(1);
        one.reportEra("new", 105, 120);
        awaitServing(1, 2);
    }

    @Test
    void prefetchedIdsAreUniqueAndNeedFewRequests() throws Exception {
        client = both().prefetch(1000, NEVER).build();
        List<long[]> ids = Together.run(
                4, thread -> LongStream.generate(client::nextId).limit(10_000).toArray());
        assertThat(ids.stream().flatMapToLong(LongStream::of).distinct().count())
                .isEqualTo(40_000);
        assertThat(one.requests.get() + two.requests.get()).isLessThan(1000);
        client.close();
        assertThatThrownBy(client::nextId).hasMessageContaining("closed");
    }

    @Test
    void closingFailsTheCallsThatWait() {
        client = both().timeout(NEVER).build();
        one.freeze();
        two.freeze();
        CompletableFuture<Long> waiting = client.nextIdAsync();
        client.close();
        assertThatThrownBy(waiting::join).hasMessageContaining("closed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a:7410", "ftp://a", "http://", "http://a:99999", "http://a?x", "http://me:secret@a"})
    void aWrongUrlIsExplained(String url) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MintmarkClient.builder().servers(url))
                .withMessageContaining("http://HOST:7410")
                .withMessageNotContaining("secret");
    }

    private MintmarkClient.Builder both() {
        return MintmarkClient.builder().servers(one.url(), two.url() + "/");
    }

    private Set<Long> boxesOf(int calls) {
        return StubBox.boxesOf(client, calls);
    }

    private void awaitServing(long... digits) {
        Set<Long> expected = LongStream.of(digits).boxed().collect(Collectors.toSet());
        Await.until("exactly " + expected + " serve", () -> boxesOf(10).equals(expected));
    }
}
