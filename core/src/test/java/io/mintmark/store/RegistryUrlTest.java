package io.mintmark.store;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegistryUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            etcd://a:2379,b:2379/ids | etcd://a:2379,b:2379/ids
            etcd://me:secret@a:2379 | etcd://me:***@a:2379
            etcd://me:se@c/r?et@a:2379 | etcd://me:***@a:2379
            etcd:/me:secret@a | etcd:/me:***@a
            me:secret@a:2379 | me:***@a:2379
            etcd://me@a?password-file=/run/pw | etcd://me@a?password-file=/run/pw
            jdbc:postgresql://a/db?user=me&Password=se&cret | jdbc:postgresql://a/db?user=me&Password=***
            jdbc:mysql://me:secret@a/db | jdbc:mysql://me:***@a/db
            etcd://a:1?password=se@cret | etcd:***
            file:/srv/a:b@c | file:/srv/a:b@c
            """)
    void passwordsAreMaskedHoweverTheyAreWritten(String url, String shown) {
        assertThat(new RegistryUrl(url)).hasToString(shown);
    }
}
