package io.mintmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Locale;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class LayoutPropertiesTest {
    /** Mostly layouts, in any order and with any widths, and some near misses. */
    @Provide
    Arbitrary<String> layouts() {
        Arbitrary<Integer> bits = Arbitraries.oneOf(
                Arbitraries.integers().between(0, 3), Arbitraries.integers().between(0, 45));
        Arbitrary<String> epoch = Arbitraries.of(
                "2020-01-01T00:00:00Z",
                "1970-01-01T00:00Z",
                "9999-12-31T23:59:59.999+18:00",
                "-999999999-01-01T00:00+18:00",
                "2020");
        Arbitrary<String> tick = Arbitraries.of("1ms", "1ms", "10ms", "999999s", "0s");
        return Combinators.combine(bits, bits, bits, epoch, tick)
                .flatAs((t, n, s, e, k) ->
                        Arbitraries.shuffle("time=" + t, "node=" + n, "sequence=" + s, "epoch=" + e, "tick=" + k))
                .map(parts -> String.join(",", parts));
    }

    @Provide
    Arbitrary<String> anything() {
        return Arbitraries.oneOf(
                layouts(),
                Arbitraries.strings(),
                Arbitraries.strings().numeric().ofMaxLength(25),
                Arbitraries.strings().alpha().numeric().ofLength(13));
    }

    @Property(tries = 5000)
    void anyTextIsALayoutThatDecodesOrIsExplained(@ForAll("anything") String text, @ForAll long id) {
        try {
            Layout layout = Layout.parse(text);
            assertThat(Layout.parse(layout.fields())).isEqualTo(layout);
            assertThat(layout.decode(id).time()).isBetween(layout.epoch(), layout.end());
        } catch (IllegalArgumentException e) {
            assertThat(e.getMessage()).containsAnyOf("not a layout: ", "is not an ID", "is too large");
        }
    }

    @Property
    void decodingFindsTheFieldsThatWerePacked(
            @ForAll @IntRange(min = 1, max = 11) int nodeBits,
            @ForAll @IntRange(max = 11) int sequenceBits,
            @ForAll @LongRange(max = (1L << 41) - 1) long millis,
            @ForAll @IntRange(max = 2047) int anyNode,
            @ForAll @IntRange(max = 2047) int anySequence) {
        Layout layout =
                Layout.parse("time=41,node=" + nodeBits + ",sequence=" + sequenceBits + ",epoch=1970-01-01T00:00:00Z");
        int node = anyNode % (1 << nodeBits);
        int sequence = anySequence % (1 << sequenceBits);
        long id = (((millis << nodeBits) + node) << sequenceBits) + sequence;
        assertThat(layout.decode(id))
                .isEqualTo(new DecodedId(
                        id, Instant.ofEpochMilli(millis), node / layout.nodeIdsPerDatacenter(), node, sequence));
    }

    @Property
    void base32SortsAsTheNumbersDoAndReadsBack(@ForAll @LongRange long a, @ForAll @LongRange long b) {
        assertThat(Integer.signum(IdFormat.BASE32.format(a).compareTo(IdFormat.BASE32.format(b))))
                .isEqualTo(Long.compare(a, b));
        assertThat(IdFormat.BASE32.parse(IdFormat.BASE32.format(a).toLowerCase(Locale.ROOT)))
                .isEqualTo(a);
    }

    @Property
    void anyTextIsAnIdOrIsExplained(@ForAll("anything") String text) {
        try {
            assertThat(IdFormat.of(text).parse(text)).isNotNegative();
        } catch (IllegalArgumentException e) {
            assertThat(e.getMessage()).contains("is not an ID: ").doesNotContain("\n");
        }
    }
}
