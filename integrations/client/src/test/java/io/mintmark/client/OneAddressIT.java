package io.mintmark.client;

import static io.mintmark.client.StubBox.boxesOf;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.testkit.Await;
import io.mintmark.testkit.Together;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two boxes behind a balancer that keeps connections and checks no health. The client reaches box 1 first. */
@Execution(ExecutionMode.CONCURRENT)
class OneAddressIT {
    @AutoClose
    private final StubBox one = new StubBox(1);

    @AutoClose
    private final StubBox two = new StubBox(2);

    @AutoClose
    private final Balancer balancer = new Balancer(one, two);

    private final MintmarkClient.Builder builder = MintmarkClient.builder().servers(balancer.url());

    @AutoClose
    private MintmarkClient client;

    @ParameterizedTest
    @ValueSource(strings = {"refuses", "refuses and closes", "freezes", "is slow", "dies", "drains", "talks nonsense"})
    void noCallFailsAndTheClientMovesOnWhenItsBox(String fault) {
        client = builder.build();
        client.nextId();
        switch (fault) {
            case "refuses", "refuses and closes" -> one.refusal = "clock_moved_back";
            case "freezes" -> one.freeze();
            case "is slow" -> one.delay = Duration.ofMillis(300);
            case "dies" -> one.close();
            case "talks nonsense" -> one.damage = body -> "-5\n";
            default -> {}
        }
        one.closesConnections = fault.equals("drains") || fault.endsWith("closes");
        Await.until("box 1 is left alone", () -> {
            int asked = one.requests.get();
            return boxesOf(client, 50).equals(Set.of(2L)) && one.requests.get() == asked;
        });
    }

    @Test
    void manyCallersWithPrefetchLoseNoCallWhileTheBoxesRefuseInTurn() throws Exception {
        client = builder.prefetch(20, Duration.ofSeconds(1)).build();
        for (StubBox box : List.of(one, two, one)) {
            box.refusal = "no_lease";
            List<long[]> ids = Together.run(
                    8, thread -> LongStream.generate(client::nextId).limit(200).toArray());
            assertThat(ids.stream().flatMapToLong(LongStream::of).distinct().count())
                    .isEqualTo(1600);
            box.refusal = null;
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void thereIsNoReconnectStormWhenEveryBoxFails(boolean claimingToBeReady) {
        long sinceNanos = System.nanoTime();
        client = builder.timeout(Duration.ofSeconds(2)).build();
        for (StubBox box : List.of(one, two)) {
            box.refusal = claimingToBeReady ? null : "no_lease";
            box.damage = body -> "0\n";
        }
        assertThatThrownBy(client::nextId).hasMessageContaining("no box served");
        assertThat(balancer.connections.get())
                .isBetween(3, 11 + (int) NANOSECONDS.toMillis(System.nanoTime() - sinceNanos) / 100);
    }

    @Test
    void aHealthyBoxIsAskedOverOneConnection() {
        client = builder.hedgeAfter(Duration.ofMinutes(1)).build();
        assertThat(boxesOf(client, 100)).containsExactly(1L);
        assertThat(balancer.connections.get())
                .as("a probe may have held it once")
                .isLessThanOrEqualTo(2);
    }

    @Test
    void boxesThatKeepNoConnectionServeAllTheSame() {
        one.closesConnections = true;
        two.closesConnections = true;
        client = builder.build();
        assertThat(boxesOf(client, 100)).containsExactlyInAnyOrder(1L, 2L);
        assertThat(one.probes.get() + two.probes.get())
                .as("no status for each call")
                .isLessThan(50);
    }

    @Test
    void boxesThatAreAllFarAwayServeAllTheSame() {
        one.delay = Duration.ofMillis(120);
        two.delay = one.delay;
        client = builder.build();
        assertThat(LongStream.generate(client::nextId).limit(10).toArray()).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"registry", "live copy", "era in doubt"})
    void boxesThatCouldMintTheSameIdAreNotUsedInTurn(String difference) throws IOException {
        one.reportEra("old", 0, difference.equals("live copy") ? 110 : 100);
        two.reportEra("new", 105, 110);
        two.registryId = difference.equals("registry") ? "r2" : "r1";
        client = builder.build();
        for (int i = 0; i < 6; i++) {
            assertThat(boxesOf(client, 3)).containsExactly(1L);
            balancer.dropConnections();
        }
        assertThat(two.probes).hasPositiveValue();
        assertThat(two.requests).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBoxThatRefusesStillKeepsItsRivalOut(boolean copy) {
        one.reportEra("old", 0, 110);
        two.reportEra("new", 105, 110);
        two.registryId = copy ? "r1" : "r2";
        client = builder.build();
        one.refusal = "no_lease";
        assertThatThrownBy(client::nextId).hasMessageContaining("no box served");
        assertThat(two.requests).hasValue(0);
    }

    @Test
    void aLiveCopyStopsAnAddressWhoseConnectionsDoNotTellTheBox() {
        one.reportEra("old", 0, 110);
        two.reportEra("new", 105, 110);
        one.refusal = "no_lease";
        one.closesConnections = true;
        client = builder.timeout(Duration.ofSeconds(2)).build();
        Await.until("the copy is seen", () -> two.probes.get() > 1);
        one.refusal = null;
        assertThatThrownBy(client::nextId).hasMessageContaining("live copy");
    }

    @Test
    void aFailoverOfTheRegistryIsFollowed() {
        one.reportEra("old", 0, 100);
        two.reportEra("new", 105, 110);
        client = builder.build();
        one.close();
        assertThat(boxesOf(client, 3)).containsExactly(2L);
    }

    @Test
    void aFleetThatIsGivenANewRegistryIsFollowedButNotStraightBack() {
        client = builder.timeout(Duration.ofSeconds(6)).build();
        client.nextId();
        one.registryId = "r2";
        two.registryId = "r2";
        assertThat(client.nextId()).isPositive();
        one.registryId = "r1";
        two.registryId = "r1";
        assertThatThrownBy(client::nextId).hasMessageContaining("another box at this URL");
    }
}
