package io.mintmark.jdbc;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.Mintmark;
import io.mintmark.RegistryException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.stream.Stream;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdbcProviderTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:h2:mem:test | in-memory database
            jdbc:sqlite::memory: | in-memory database
            jdbc:oracle:thin:127.0.0.1:1 | start it with jdbc:postgresql:
            jdbc: | start it with jdbc:postgresql:
            jdbc:mysql://me:secret@127.0.0.1:1/db | log in with ?user=
            jdbc:postgresql://127.0.0.1:1/db;password=secret | log in with ?user=
            jdbc:postgresql://127.0.0.1:x/db?password=secret | write it like jdbc:postgresql://
            jdbc:postgresql://127.0.0.1:1/db?password=se%cret | %25
            jdbc:postgresql://127.0.0.1:1/db?password-file=/no/such | cannot read /no/such
            jdbc:postgresql://127.0.0.1:1/db?table=a;drop | a table's name
            """)
    void aWrongUrlIsExplainedWithoutItsPassword(String url, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Mintmark.builder().registry(url).openRegistry())
                .withMessageContaining(cause)
                .withMessageNotContaining("cret");
    }

    @Test
    void anInMemoryDataSourceIsRefused() {
        JdbcDataSource source = new JdbcDataSource();
        source.setURL("jdbc:h2:mem:test;MODE=PostgreSQL");

        assertThatThrownBy(Mintmark.builder().store(JdbcStore.of(source)).datacenter(0)::open)
                .isInstanceOf(RegistryException.class)
                .hasMessageContainingAll("H2", "in-memory");
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:postgresql://127.0.0.1:1/db, org.postgresql:postgresql",
        "jdbc:mysql://127.0.0.1:1/db, com.mysql:mysql-connector-j",
        "jdbc:mariadb://127.0.0.1:1/db, org.mariadb.jdbc:mariadb-java-client",
        "zookeeper://127.0.0.1:1, io.mintmark:mintmark-zookeeper",
        "rediss://127.0.0.1:1, io.mintmark:mintmark-redis.",
        "mongodb+srv://ids.example.test, io.mintmark:mintmark-mongodb.",
        "kubernetes://ids, io.mintmark:mintmark-kubernetes"
    })
    void aMissingDriverOrModuleIsNamed(String url, String dependency) throws Exception {
        URL[] path = Stream.of(Mintmark.class, JdbcStore.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (URLClassLoader bare = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            Object builder = bare.loadClass(Mintmark.class.getName())
                    .getMethod("builder")
                    .invoke(null);
            builder.getClass().getMethod("registry", String.class).invoke(builder, url);

            assertThatThrownBy(
                            () -> builder.getClass().getMethod("openRegistry").invoke(builder))
                    .cause()
                    .hasMessageContaining("add the dependency " + dependency);
        }
    }
}
