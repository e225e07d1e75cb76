package io.mintmark.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PrefetchTest {
    private final List<CompletableFuture<long[]>> orders = new ArrayList<>();
    private final Prefetch prefetch = new Prefetch(
            () -> {
                orders.add(new CompletableFuture<>());
                return orders.get(orders.size() - 1);
            },
            Duration.ofHours(1));

    @Test
    void callersWhoNeverRunOutCostOneOrderForEachBatch() {
        assertThat(take(2)).containsOnly(Prefetch.NONE);
        orders.get(0).complete(new long[] {1, 2, 3, 4});
        assertThat(take(3)).containsExactly(1, 2, 3);
        orders.get(1).complete(new long[] {5, 6, 7, 8});
        assertThat(take(3)).containsExactly(4, 5, 6);
        assertThat(orders).hasSize(2);
    }

    @Test
    void callersWhoRunOutGetTwoBatchesOnOrder() {
        take(1);
        orders.get(0).complete(new long[] {1, 2});
        assertThat(take(4)).containsExactly(1, 2, Prefetch.NONE, Prefetch.NONE);
        assertThat(orders).hasSize(3);
        orders.get(1).complete(new long[] {3, 4});
        assertThat(take(1)).containsExactly(3);
        assertThat(orders).hasSize(4);
    }

    @Test
    void aBatchThatFailedIsOrderedOnceMore() {
        take(1);
        orders.get(0).complete(new long[0]);
        assertThat(take(3)).containsOnly(Prefetch.NONE);
        assertThat(orders).hasSize(2);
    }

    private long[] take(int count) {
        return LongStream.generate(prefetch::take).limit(count).toArray();
    }
}
