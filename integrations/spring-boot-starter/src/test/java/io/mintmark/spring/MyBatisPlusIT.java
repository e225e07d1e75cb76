package io.mintmark.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.baomidou.mybatisplus.core.incrementer.DefaultIdentifierGenerator;
import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.toolkit.GlobalConfigUtils;
import com.baomidou.mybatisplus.core.toolkit.IdWorker;
import com.baomidou.mybatisplus.spring.MybatisSqlSessionFactoryBean;
import io.mintmark.IdSource;
import io.mintmark.Layout;
import io.mintmark.spring.shop.Shop;
import io.mintmark.testkit.Postgres;
import jakarta.annotation.PreDestroy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.ibatis.session.SqlSessionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;

/** Every factory bean and {@code IdWorker} use Mintmark, or the application does not start. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MyBatisPlusIT {
    @AutoClose
    private Postgres database;

    private Path folder;

    static class OwnOnMintmark {
        @Bean
        IdentifierGenerator own(IdSource ids) {
            return entity -> ids.nextId();
        }
    }

    static class GivenTheBean {
        @Bean
        SqlSessionFactory factory(DataSource source, IdentifierGenerator generator) throws Exception {
            build(source, generator); // This one is no bean.
            return build(source, generator);
        }
    }

    static class OwnWithoutMintmark {
        @Bean
        IdentifierGenerator own() {
            return entity -> 7L;
        }
    }

    static class StillPinned {
        @Bean
        IdentifierGenerator pinned(IdSource unused) {
            return new DefaultIdentifierGenerator(2, 11);
        }
    }

    static class GivenAnother {
        @Bean
        SqlSessionFactory factory(DataSource source) throws Exception {
            return build(source, entity -> 7L);
        }
    }

    static class MintsWhileBuilding {
        @Bean
        SqlSessionFactory seeded(DataSource source) throws Exception {
            SqlSessionFactory factory = Factories.on(source).getObject();
            IdWorker.getId();
            return factory;
        }
    }

    static class HidesAFactory {
        @Bean
        Object reports(DataSource source) throws Exception {
            return List.of(Factories.on(source).getObject());
        }
    }

    static class InitsTheSequence {
        @Bean
        ApplicationRunner pin() {
            return arguments -> IdWorker.initSequence(2, 11);
        }
    }

    static class BuildsLate {
        @Bean
        @Lazy
        SqlSessionFactory late(DataSource source) throws Exception {
            return Factories.on(source).getObject();
        }
    }

    static class InsertsLast {
        private final SqlSessionFactory factory;
        long id;

        InsertsLast(SqlSessionFactory factory) {
            this.factory = factory;
        }

        @PreDestroy
        void insert() {
            id = Applications.insert(factory);
        }
    }

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        this.folder = folder;
        database = new Postgres(folder);
        database.sql(Shop.TABLES);
    }

    static Stream<List<Class<?>>> setUps() {
        return Stream.of(
                List.of(Factories.Automatic.class),
                List.of(Factories.SpringCloud.class),
                List.of(Factories.HandMade.class),
                List.of(Factories.HandMade.class, OwnOnMintmark.class),
                List.of(GivenTheBean.class));
    }

    @ParameterizedTest
    @MethodSource("setUps")
    void everyFactoryAndIdWorkerUseMintmarkFromTheFirstBeanOn(List<Class<?>> setUp) {
        List<Class<?>> beans = new ArrayList<>(List.of(Factories.MintsFirst.class, Factories.MintsEarly.class));
        beans.addAll(setUp);
        try (ConfigurableApplicationContext context = run(beans)) {
            List<Long> ids = new ArrayList<>(context.getBean(Factories.MintsEarly.class).ids);
            ids.add(context.getBean(Factories.MintsFirst.class).id);
            ids.add(IdWorker.getId());
            context.getBeansOfType(SqlSessionFactory.class)
                    .values()
                    .forEach(factory -> ids.add(Applications.insert(factory)));

            assertThat(ids).map(MyBatisPlusIT::node).containsOnly(5);
            assertThat(context.getBean(ManagedIds.class).box().status().nodeIds())
                    .containsExactly(5);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBeanInsertsWhileItIsDestroyedAlsoIfItIsCreatedLate(boolean lazy) {
        InsertsLast bean;
        try (ConfigurableApplicationContext context =
                run(List.of(InsertsLast.class, Factories.HandMade.class), "spring.main.lazy-initialization=" + lazy)) {
            bean = context.getBean(InsertsLast.class);
            assertThat(node(IdWorker.getId())).isEqualTo(5);
        }

        assertThat(node(bean.id)).isEqualTo(5);
    }

    @Test
    void aFactoryBeanThatIsBuiltAfterTheStartUsesMintmarkToo() {
        try (ConfigurableApplicationContext context = run(List.of(Factories.HandMade.class, BuildsLate.class))) {
            assertThat(context.getBeanFactory().containsSingleton("late")).isFalse();

            assertThat(node(Applications.insert(context.getBean("late", SqlSessionFactory.class))))
                    .isEqualTo(5);
            assertThat(node(IdWorker.getId())).isEqualTo(5);
        }
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                Arguments.of(OwnWithoutMintmark.class, "bean 'own' does not take its IDs from Mintmark"),
                Arguments.of(StillPinned.class, "bean 'pinned' does not take its IDs from Mintmark"),
                Arguments.of(GivenAnother.class, "'factory' has a generator of its own"),
                Arguments.of(MintsWhileBuilding.class, "made an ID while the SqlSessionFactory 'seeded'"),
                Arguments.of(HidesAFactory.class, "bean 'reports'"),
                Arguments.of(InitsTheSequence.class, "Remove every call of IdWorker.initSequence"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aSecondGeneratorStopsTheStart(Class<?> mistake, String message) {
        assertThatThrownBy(() -> run(List.of(mistake)).close()).hasStackTraceContaining(message);
    }

    @Test
    void withoutTheLinkAnApplicationKeepsItsOwnGenerator() {
        try (ConfigurableApplicationContext context = run(
                List.of(OwnWithoutMintmark.class),
                "spring.autoconfigure.exclude=io.mintmark.spring.MintmarkMyBatisPlusAutoConfiguration")) {
            assertThat(Applications.insert(context.getBean(SqlSessionFactory.class)))
                    .isEqualTo(7);
        }
    }

    private static SqlSessionFactory build(DataSource source, IdentifierGenerator generator) throws Exception {
        MybatisSqlSessionFactoryBean factory = Factories.on(source);
        factory.setGlobalConfig(GlobalConfigUtils.defaults().setBanner(false).setIdentifierGenerator(generator));
        return factory.getObject();
    }

    private static int node(long id) {
        return Layout.DEFAULT.decode(id).node();
    }

    private ConfigurableApplicationContext run(List<Class<?>> beans, String... properties) {
        return Applications.run(
                Applications.of(beans)
                        .properties(
                                "spring.datasource.url=" + database.jdbcUrl(),
                                "mintmark.registry=file:" + folder.resolve("registry"),
                                "mintmark.node-id=5"),
                properties);
    }
}
