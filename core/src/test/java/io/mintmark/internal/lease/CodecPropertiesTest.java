package io.mintmark.internal.lease;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.Layout;
import io.mintmark.RegistryException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class CodecPropertiesTest {
    @Provide
    Arbitrary<LeaseRecord> records() {
        return Combinators.combine(
                        Arbitraries.longs().between(0, 999_999_999_999_999_999L),
                        Arbitraries.strings().withCharRange('!', '~').ofMaxLength(300),
                        Arbitraries.longs())
                .as(LeaseRecord::new);
    }

    @Provide
    Arbitrary<Header> headers() {
        return Combinators.combine(
                        Arbitraries.longs().map(HexFormat.of()::toHexDigits),
                        Arbitraries.of(Layout.DEFAULT.fields(), Layout.JS_SAFE.fields()),
                        Arbitraries.of(List.of(0), List.of(1), List.of(0, 1)),
                        Arbitraries.longs().between(6000, 3_600_000),
                        Arbitraries.longs().between(0, 1L << 50))
                .as(Header::new);
    }

    @Property
    void whatIsWrittenIsRead(@ForAll("records") LeaseRecord record, @ForAll("headers") Header header) {
        assertThat(LeaseRecord.parseAll(Map.of("node-12", record.encode(), Header.KEY, header.encode()))
                        .records())
                .isEqualTo(Map.of(12, record));
        assertThat(Header.parse(header.encode())).isEqualTo(header);
    }

    @Property
    void aFenceIsReadAsWrittenAndNotAtAllIfCutShort(
            @ForAll Fence.Cause cause,
            @ForAll Fence.Role role,
            @ForAll @LongRange(min = -1, max = 1L << 50) long fromMillis,
            @ForAll long token,
            @ForAll @IntRange(max = 999) int cut) {
        Fence fence = new Fence(
                "1798.5/=7", cause, fromMillis, fromMillis + 1, 3, 4, token & 1, new Fence.Move(role, ~token), token);
        assertThat(Fence.parse(fence.encode())).isEqualTo(fence);
        assertThat(Fence.parse(fence.encode().substring(0, cut % fence.encode().length())))
                .isNull();
    }

    @Property
    void aMoveKeepsTheBoundAndAnyReservation(@ForAll @LongRange(max = 1L << 45) long boundMillis) {
        LeaseRecord held = new LeaseRecord(boundMillis, "web-1", 1);
        LeaseRecord reserved = LeaseRecord.reserving(boundMillis, 1);
        LeaseRecord block = LeaseRecord.moved(held, 2);
        LeaseRecord free = block.arrived(0, 3);
        assertThat(free).isEqualTo(new LeaseRecord(boundMillis, LeaseRecord.NOBODY, 3));
        assertThat(LeaseRecord.moved(reserved, 2).arrived(0, 1)).isEqualTo(reserved);
        assertThat(LeaseRecord.moved(null, 2).arrived(boundMillis, 3)).isEqualTo(free);
        assertThat(List.of(held, reserved, block, free))
                .filteredOn(record -> record.isHeldAt(boundMillis))
                .containsExactly(held);
        assertThat(held.isHeldAt(boundMillis + 1)).isFalse();
    }

    @Property
    void whatIsCutShortIsCorrupt(
            @ForAll("records") LeaseRecord record,
            @ForAll("headers") Header header,
            @ForAll @IntRange(max = 999) int cut) {
        assertThatThrownBy(() -> LeaseRecord.parse(
                        1, record.encode().substring(0, cut % record.encode().length())))
                .isInstanceOf(RegistryException.class);
        assertThatThrownBy(() -> Header.parse(
                        header.encode().substring(0, cut % header.encode().length())))
                .hasMessageContaining("corrupt");
    }

    /** A write compares text, so a record with a second spelling could never be claimed. */
    @Property
    void aDamagedRecordIsAnErrorOrWritesBackTheSame(
            @ForAll("records") LeaseRecord record,
            @ForAll @IntRange(max = 999) int at,
            @ForAll("ascii") String damage) {
        String text = new StringBuilder(record.encode())
                .insert(at % record.encode().length(), damage)
                .toString();
        try {
            assertThat(LeaseRecord.parse(1, text).encode()).isEqualTo(text);
        } catch (RegistryException e) {
            assertThat(e).hasMessageContaining("node-1 is corrupt");
        }
    }

    @Provide
    Arbitrary<String> ascii() {
        return Arbitraries.oneOf(
                Arbitraries.strings().ascii().ofMaxLength(3), Arbitraries.of("0", "-", "9".repeat(19)));
    }

    @Property
    void aLaterFormatAsksForAnUpgrade(@ForAll @IntRange(min = 2, max = 9999) int format) {
        assertThatThrownBy(() -> Header.parse("format=" + format + " more")).hasMessageContaining("upgrade");
    }
}
