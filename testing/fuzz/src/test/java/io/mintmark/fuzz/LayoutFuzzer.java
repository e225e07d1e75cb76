package io.mintmark.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.IdRange;
import io.mintmark.Layout;
import java.time.Instant;
import java.util.List;

/** A layout reads back from its own text, and dates its IDs inside its span and inside the range of their time. */
public final class LayoutFuzzer {
    static final List<String> EXAMPLES = List.of(
            "a|mintmark",
            "b| Discord ",
            "c|time=39,sequence=8,node=16,epoch=2014-09-01T02:00:00+02:00,tick=10ms",
            "d|node=0,time=62,sequence=2,epoch=9999-12-31T23:59:59.999Z",
            "e|time=1,node=30,sequence=30,epoch=1970-01-01T00:00Z,tick=999s");

    private LayoutFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String[] parts = Inputs.parts(input, 2);
        Layout layout;
        try {
            layout = Layout.parse(parts[1]);
        } catch (IllegalArgumentException e) {
            assertThat(e).hasMessageStartingWith("not a layout: ");
            return;
        }
        assertThat(Layout.parse(layout.fields())).isEqualTo(layout).isEqualTo(Layout.parse(layout.toString()));
        for (long id = (parts[0].hashCode() * 0x9E3779B97F4A7C15L) >>> 1; id > 0; id >>= 7) {
            try {
                Instant time = layout.decode(id).time();
                assertThat(time).isBetween(layout.epoch(), layout.end());
                IdRange range = layout.range(time, time.plusMillis(1));
                assertThat(id).isBetween(range.fromId(), range.toId() - 1);
            } catch (IllegalArgumentException e) {
                assertThat(e.getMessage()).containsAnyOf("is too large", "time is not the highest field");
            }
        }
    }
}
