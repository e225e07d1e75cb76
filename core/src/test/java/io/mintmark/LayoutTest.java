package io.mintmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {
    @Test
    void theDefaultLayoutIsTwitters() {
        assertThat(Layout.DEFAULT.decode(2138787284382666759L))
                .isEqualTo(new DecodedId(2138787284382666759L, Instant.parse("2027-01-01T00:00:00Z"), 0, 5, 7));
        assertThat(Layout.DEFAULT.decode(Long.MAX_VALUE))
                .isEqualTo(new DecodedId(Long.MAX_VALUE, Instant.parse("2080-07-10T17:30:30.208Z"), 1, 1023, 4095));
        assertThat(Layout.DEFAULT.end()).isEqualTo("2080-07-10T17:30:30.208Z");
        assertThat(Layout.DEFAULT).isEqualTo(Layout.parse("twitter"));
    }

    /** IDs that each layout's owners or users have published, with their values. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            discord   | 175928847299117063  | 2016-04-30T11:18:25.796Z | 32  | 7
            discord   | 661720242585735168  | 2020-01-01T00:00:00Z     | 33  | 0
            twitter   | 1541815603606036480 | 2022-06-28T16:07:40.105Z | 378 | 0
            twitter   | 414071361066532864  | 2013-12-20T16:34:40.209Z |     |
            twitter   | 1278735254782615552 | 2020-07-02T17:00:17.149Z | 354 |
            sonyflake | 133591991580950539  | 2017-03-10T14:37:12.030Z | 11  | 5
            instagram | 2384288897814875714 | 2020-08-26T13:43:27.313Z |     |
            mastodon  | 108942703571991143  | 2022-09-04T23:22:13.703Z |     |
            tsid      | 38390726480144748   | 2020-04-15T22:31:02.458Z |     |
            time=29,node=21,sequence=13,tick=1s,epoch=2016-09-20T00:00:00+08:00 | 180363646902239241 | 2017-01-19T04:15:46Z | 4 | 9
            time=41,node=10,sequence=12,epoch=2015-01-01T00:00:00Z | 354101311794212865 | 2017-09-04T03:12:11.615Z | 999 | 1
            """)
    void publishedIdsDecodeToTheirValues(String layout, long id, Instant time, Integer node, Integer sequence) {
        DecodedId decoded = Layout.parse(layout).decode(id);
        assertThat(decoded.time()).isEqualTo(time);
        assertThat(node).isIn(null, decoded.node());
        assertThat(sequence).isIn(null, decoded.sequence());
    }

    @Test
    void jsSafeEndsAtTheLargestSafeInteger() {
        long largest = (1L << 53) - 1;
        assertThat(Layout.JS_SAFE.decode(largest).time()).isEqualTo(Layout.JS_SAFE.end());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Layout.JS_SAFE.decode(largest + 1))
                .withMessageContaining("53 bits");
    }

    @ParameterizedTest
    @ValueSource(strings = {"9199s", "999999s"})
    void aLongTickReadsBackFromTheFields(String tick) {
        Layout layout = Layout.parse("time=1,node=21,sequence=3,epoch=1970-01-01T00:00Z,tick=" + tick);
        assertThat(Layout.parse(layout.fields())).isEqualTo(layout);
    }

    @Test
    void spellingsOfOneLayoutAreEqual() {
        Layout spelt = Layout.parse(" Time=41, node=10, SEQUENCE=12, tick=1ms, epoch=2010-11-04t02:42:54.657+01:00 ");
        assertThat(spelt).isEqualTo(Layout.DEFAULT).hasToString(Layout.DEFAULT.fields());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            snowflake | none of
            time=41,node=10,sequence=12 | epoch= is missing
            time=41,node=10,sequence=14,epoch=2020-01-01T00:00:00Z | 65 bits
            time=41,time=41,node=10,sequence=12,epoch=2020-01-01T00:00:00Z | twice
            time=x,node=10,sequence=12,epoch=2020-01-01T00:00:00Z | time=x
            time=41,node=10,sequence=12,epoch=2020-01-01T00:00:00 | offset
            time=41,node=10,sequence=12,epoch=2020-01-01T00:00:00Z,tick=0ms | tick=0ms
            time=41,worker=10,sequence=12,epoch=2020-01-01T00:00:00Z | worker=10
            """)
    void aWrongLayoutIsExplained(String text, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Layout.parse(text))
                .withMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sonyflake",
                "discord",
                "mastodon",
                "time=41,node=0,sequence=12,epoch=2020-01-01T00:00:00Z",
                "node=10,time=41,sequence=12,epoch=2020-01-01T00:00:00Z"
            })
    void someLayoutsOnlyDecode(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Mintmark.builder().layout(Layout.parse(text)))
                .withMessageContaining("only decodes");
    }
}
