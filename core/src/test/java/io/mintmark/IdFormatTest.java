package io.mintmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdFormatTest {
    @ParameterizedTest
    @CsvSource({
        "9223372036854775807,9223372036854775807",
        "7ZZZZZZZZZZZZ,9223372036854775807",
        "0123456789ABC,38390726480144748",
        "oi23456789abc,38390726480144748",
        "0000000000010,10"
    })
    void bothFormsAreRead(String text, long id) {
        assertThat(IdFormat.of(text).parse(text)).isEqualTo(id);
    }

    @Test
    void digitsAreBase32OnlyOnRequest() {
        assertThat(IdFormat.BASE32.parse("0000000000010")).isEqualTo(32);
    }

    @ParameterizedTest
    @CsvSource({
        "9223372036854775808,the largest",
        "8000000000000A,13 base32",
        "800000000000A,the largest",
        "-1,digits",
        "'',digits",
        "2.13879E+18,digits are lost",
        "'2,13879E+18',digits are lost",
        "٣,digits"
    })
    void anythingElseIsExplained(String text, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> IdFormat.of(text).parse(text))
                .withMessageContaining(cause);
    }
}
