package io.mintmark.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.mintmark.Mintmark;
import io.mintmark.store.RegistryUrl;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedisUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            redis://cache                      | [cache:6379] 0 mintmark:registry default
            rediss://me:p@cache:7/2?name=a%3Ab | [cache:7] 2 a:b me
            redis://a,b/?sentinel-master=main  | [a:26379, b:26379] 0 mintmark:registry default
            redis://:p@[::1]                   | [[::1]:6379] 0 mintmark:registry default
            """)
    void aUrlIsRead(String url, String expected) {
        RedisUrl read = RedisUrl.parse(new RegistryUrl(url), null);

        assertThat("%s %d %s %s"
                        .formatted(
                                read.hosts(),
                                read.database(),
                                read.key(),
                                read.login().user()))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            redis://:secret@127.0.0.1:1/ids                       | number of a database
            redis://secret@127.0.0.1:1                            | USER:PASSWORD@
            redis://:sec/ret-secret@127.0.0.1:1                   | percent-encode
            redis://127.0.0.1:1?key=ids                           | ?name=KEY
            redis://127.0.0.1:1?name=                             | name is empty
            redis://127.0.0.1:1?master=main                       | sentinel-master
            redis://127.0.0.1:1?sentinel-password=secret          | needs sentinel-master
            redis://127.0.0.1:1?sentinel-master=m&sentinel-user=u | sentinel-password
            rediss://127.0.0.1:1?cert=file                        | cert and key go together
            rediss://127.0.0.1:1?ca=missing.pem                   | missing.pem
            """)
    void aMistakeIsNamedWithoutThePassword(String url, String hint) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Mintmark.builder().registry(url).datacenter(0).open())
                .withMessageContaining(hint)
                .withMessageNotContaining("secret");
    }
}
