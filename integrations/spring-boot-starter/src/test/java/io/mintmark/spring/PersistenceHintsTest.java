package io.mintmark.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ServiceLoader;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.session.Configuration;
import org.hibernate.annotations.IdGeneratorType;
import org.hibernate.integrator.spi.Integrator;
import org.junit.jupiter.api.Test;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.core.io.ClassPathResource;

/** What Hibernate and MyBatis reach by reflection is declared for a native image. */
class PersistenceHintsTest {
    @Test
    void theClassesThatHibernateCreatesAreListed() throws IOException {
        String listed = new ClassPathResource(
                        "META-INF/native-image/io.mintmark/mintmark-hibernate/reflect-config.json")
                .getContentAsString(UTF_8);

        assertThat(listed)
                .contains(MintmarkId.class
                        .getAnnotation(IdGeneratorType.class)
                        .value()
                        .getName());
        assertThat(ServiceLoader.load(Integrator.class).stream()
                        .map(each -> each.type().getName()))
                .filteredOn(name -> name.startsWith("io.mintmark."))
                .isNotEmpty()
                .allMatch(listed::contains);
    }

    @Test
    void theProxyThatMyBatisMakesIsRegistered() {
        RuntimeHints hints = new RuntimeHints();
        new MyBatisInstaller.Hints().registerHints(hints, null);
        Executor executor = new Configuration().newExecutor(null);
        Object proxy = new MyBatisFiller(null).plugin(executor);

        assertThat(hints)
                .matches(RuntimeHintsPredicates.proxies()
                        .forInterfaces(proxy.getClass().getInterfaces()));
    }
}
