package io.mintmark.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.mongodb.ConnectionString;
import io.mintmark.Mintmark;
import io.mintmark.store.RegistryUrl;
import io.mintmark.store.Store;
import io.mintmark.testkit.RegistryServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MongoUrlTest {
    @Test
    void theDriverGetsItsOwnOptionsAndAnyPassword() {
        MongoUrl url = new MongoUrl(new RegistryUrl("mongodb://m%40e:p@a,b:7/?replicaSet=rs&Collection=ids&appName=x"));

        ConnectionString read = url.connectionString("p+ @:%/é");

        assertThat(url.database + "." + url.collection()).isEqualTo("mintmark.ids");
        assertThat(read.getHosts()).containsExactly("a", "b:7");
        assertThat(read.getRequiredReplicaSetName() + read.getApplicationName()).isEqualTo("rsx");
        assertThat(read.getUsername() + " " + new String(read.getPassword())).isEqualTo("m@e p+ @:%/é");
    }

    @Test
    void anSrvUrlOpensWithoutTheDns() {
        try (Store store = RegistryServer.storeAt("mongodb+srv://me:p@cluster.example.test/shop")) {
            assertThat(store).isInstanceOf(MongoStore.class);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mongodb://me:secret/secret@127.0.0.1:1          | percent-encode
            mongodb://me:secret%@127.0.0.1:1                | %25
            mongodb://127.0.0.1:1?password=secret           | needs a user
            mongodb://me:secret@127.0.0.1:1/a.b             | databaseName
            mongodb://me:secret@127.0.0.1:1/?collection=    | collectionName
            mongodb://me:secret@127.0.0.1:70000             | port
            mongodb://127.0.0.1:1/?tlsCAFile=missing.pem    | missing.pem
            """)
    void aMistakeIsNamedWithoutThePassword(String url, String hint) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Mintmark.builder().registry(url).datacenter(0).open())
                .withMessageContaining(hint)
                .withMessageNotContaining("secret");
    }
}
