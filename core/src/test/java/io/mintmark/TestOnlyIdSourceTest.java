package io.mintmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TestOnlyIdSourceTest {
    @ParameterizedTest
    @ValueSource(strings = {"mintmark", "js-safe", "time=41,node=2,sequence=2,epoch=2020-01-01T00:00:00Z"})
    void idsHaveTheLayoutAndAreUniqueAcrossInstances(String name) {
        Layout layout = Layout.parse(name);
        Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        long first = new TestOnlyIdSource(layout).nextIdAsync().join();
        assertThat(layout.decode(first).time()).isBetween(before, Instant.now());

        long[] ids = IntStream.range(0, 8)
                .parallel()
                .mapToObj(index -> new TestOnlyIdSource(Layout.parse(name)).nextIds(5_000))
                .peek(batch -> assertThat(batch).isSorted())
                .flatMapToLong(LongStream::of)
                .toArray();

        assertThat(LongStream.of(ids).filter(id -> id > first).distinct().count())
                .isEqualTo(40_000);
        assertThat(LongStream.of(ids).map(id -> layout.decode(id).node()).distinct())
                .hasSize(1);
    }

    @Test
    void aLayoutThatHasNotBegunIsRefused() {
        Layout later = Layout.parse("time=41,node=10,sequence=12,epoch=2200-01-01T00:00:00Z");
        assertThatThrownBy(() -> new TestOnlyIdSource(later)).hasMessageContaining("does not include the present");
    }
}
