package io.mintmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.mintmark.internal.layout.LayoutSpec;
import java.time.Instant;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadingIdsTest {
    private static final Instant T = Instant.parse("2027-01-01T00:00:00Z");

    @Test
    void aDayHasItsBounds() {
        assertThat(Layout.DEFAULT.range(T, T.plusSeconds(86_400)))
                .isEqualTo(new IdRange(2138787284382646272L, 2139149672248246272L));
    }

    @ParameterizedTest
    @CsvSource({"mintmark, 9223372036854775807", "discord, 9223372036854775807", "js-safe, 9007199254740992"})
    void aSpanIsClampedToTheLayoutsLife(String layout, long end) {
        assertThat(Layout.parse(layout).range(Instant.MIN, Instant.MAX)).isEqualTo(new IdRange(0, end));
    }

    @Property
    void anIdIsInARangeExactlyIfItsTimeIsInTheSpan(
            @ForAll @LongRange(max = (1L << 53) - 1) long id,
            @ForAll @IntRange(min = -20_000, max = 20_000) int fromMicros,
            @ForAll @IntRange(max = 30_000) int lengthMicros) {
        for (String name : LayoutSpec.PRESETS.keySet()) {
            Layout layout = Layout.parse(name);
            Instant time = layout.decode(id).time();
            Instant from = time.plusNanos(fromMicros * 1000L);
            Instant to = from.plusNanos(lengthMicros * 1000L);

            IdRange range = layout.range(from, to);

            assertThat(id >= range.fromId() && id < range.toId())
                    .as(name)
                    .isEqualTo(!time.isBefore(from) && time.isBefore(to));
        }
    }

    @Test
    void aSpanThatIsNoRangeIsExplained() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Layout.DEFAULT.range(T, T.minusMillis(1)))
                .withMessageContaining("swap");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Layout.parse("node=10,time=41,sequence=12,epoch=2020-01-01T00:00:00Z")
                        .range(T, T))
                .withMessageContaining("highest field");
    }

    @ParameterizedTest
    @CsvSource({
        "mintmark, 2138787284382666759, ''",
        "mintmark, 2138787284382666800, ROUNDED",
        "mintmark, 2138787284382660000, ROUNDED",
        "mintmark, 2138787284382666700, ''",
        "mintmark, 1541815603606036480, ''",
        "mintmark, 48213, TOO_SMALL",
        "mintmark, 258342912000000, TOO_SMALL",
        "js-safe, 258342912000000, ''",
        "mintmark, 3922617683253657601, TOO_LATE",
        "'time=41,node=10,sequence=12,epoch=2026-12-31T00:00:00Z', 48213, ''"
    })
    void doubtfulIdsDrawWarnings(String name, long id, String warning) {
        Layout layout = Layout.parse(name);

        assertThat(IdWarning.of(layout.decode(id), layout, T)).hasToString("[" + warning + "]");
    }

    @Test
    void fewTrueIdsLookRounded() {
        assertThat(LongStream.range(0, 256_000)
                        .mapToObj(i -> Layout.DEFAULT.decode(2138787284382666759L + i))
                        .filter(id -> IdWarning.ROUNDED.appliesTo(id, Layout.DEFAULT, T))
                        .count())
                .isBetween(990L, 1010L);
    }

    @Test
    void thePublishedTsidHasItsText() {
        assertThat(IdFormat.BASE32.format(38390726480144748L)).isEqualTo("0123456789ABC");
        assertThat(IdFormat.BASE32.parse("0123456789abc")).isEqualTo(38390726480144748L);
    }
}
