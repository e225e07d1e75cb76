package io.mintmark.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.toolkit.GlobalConfigUtils;
import com.baomidou.mybatisplus.core.toolkit.IdWorker;
import com.baomidou.mybatisplus.core.toolkit.Sequence;
import io.mintmark.Layout;
import io.mintmark.spring.shop.Shop;
import io.mintmark.testkit.Postgres;
import io.mintmark.testkit.Project;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.ibatis.session.SqlSessionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/** Compiles and runs the class with which the page on moving over pins an old MyBatis-Plus writer. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PinningRecipeIT {
    private static final String[] PROPERTIES = {
        "mybatis-plus.global-config.sequence.worker-id=2", "mybatis-plus.global-config.sequence.datacenter-id=11"
    };

    @AutoClose
    private Postgres database;

    @AutoClose
    private URLClassLoader loader;

    private Class<?> recipe;
    private Path folder;

    @BeforeAll
    void compileTheRecipe(@TempDir Path folder) throws IOException, ClassNotFoundException {
        this.folder = folder;
        Matcher block = Pattern.compile("```java\n([^`]*class PinnedIds[^`]*)```")
                .matcher(Files.readString(Project.file("docs/migrating.md")));
        assertThat(block.find()).isTrue();
        Path source = Files.writeString(folder.resolve("PinnedIds.java"), block.group(1));
        String[] arguments = {"-proc:none", "-cp", System.getProperty("java.class.path"), source.toString()};
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                .isZero();
        loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader());
        recipe = loader.loadClass("PinnedIds");
        database = new Postgres(folder);
        database.sql(Shop.TABLES);
    }

    static Stream<List<Class<?>>> setUps() {
        return Stream.of(
                List.of(Factories.Automatic.class),
                List.of(Factories.SpringCloud.class),
                List.of(Factories.HandMade.class),
                List.of(Factories.HandMade.class, Factories.SpringCloud.class));
    }

    @ParameterizedTest
    @MethodSource("setUps")
    void idWorkerAndEveryFactoryShareOneGeneratorOnThePinnedNodeId(List<Class<?>> setUp) {
        List<Class<?>> beans = new ArrayList<>(List.of(Factories.MintsFirst.class, Factories.MintsEarly.class));
        beans.addAll(setUp);
        beans.add(recipe);
        try (ConfigurableApplicationContext writer = oldWriter(beans)) {
            List<Long> ids = new ArrayList<>(writer.getBean(Factories.MintsEarly.class).ids);
            ids.add(writer.getBean(Factories.MintsFirst.class).id);
            for (SqlSessionFactory factory :
                    writer.getBeansOfType(SqlSessionFactory.class).values()) {
                ids.add(Applications.insert(factory));
                ids.addAll(inTurnWithIdWorker(factory));
            }

            assertThat(duplicates(ids)).isZero();
            assertThat(ids.stream().map(id -> Layout.DEFAULT.decode(id).node()).distinct())
                    .containsExactly(354);
        }
    }

    @Test
    void initSequenceMakesASecondGeneratorAsThePageWarns() {
        try (ConfigurableApplicationContext writer = oldWriter(List.of(), PROPERTIES)) {
            IdWorker.initSequence(2, 11);

            int duplicates = duplicates(inTurnWithIdWorker(writer.getBean(SqlSessionFactory.class)));
            // From 3.5.18, generators on one node id share their state. The Boot 4 tests have 3.5.17.
            boolean shared = ClassUtils.hasAtLeastOneMethodWithName(Sequence.class, "getSharedInstance");
            assertThat(duplicates == 0).as("%d duplicates", duplicates).isEqualTo(shared);
        }
    }

    @Test
    void besideSpringCloudTheGeneratorIsABeanThatIgnoresThePropertiesAsThePageWarns() {
        try (ConfigurableApplicationContext writer = oldWriter(List.of(Factories.SpringCloud.class), PROPERTIES)) {
            assertThat(generatorOf(writer.getBean(SqlSessionFactory.class)))
                    .isSameAs(writer.getBean("identifierGenerator"));
        }
    }

    @Test
    void aMovedWriterDoesNotStartUntilTheClassIsRemoved() {
        assertThatThrownBy(() -> Applications.run(
                                Applications.of(List.of(recipe)),
                                "spring.datasource.url=" + database.jdbcUrl(),
                                "mintmark.registry=file:" + folder.resolve("registry"))
                        .close())
                .hasStackTraceContaining("'pinnedIds' does not take its IDs from Mintmark");
    }

    /** Without inserts between them, so that many fall into one millisecond. */
    private static List<Long> inTurnWithIdWorker(SqlSessionFactory factory) {
        IdentifierGenerator generator = generatorOf(factory);
        List<Long> ids = new ArrayList<>();
        for (int i = 0; i < 10_000; i++) {
            ids.add(generator.nextId(null).longValue());
            ids.add(IdWorker.getId());
        }
        return ids;
    }

    private static IdentifierGenerator generatorOf(SqlSessionFactory factory) {
        return GlobalConfigUtils.getGlobalConfig(factory.getConfiguration()).getIdentifierGenerator();
    }

    private static int duplicates(List<Long> ids) {
        return ids.size() - Set.copyOf(ids).size();
    }

    /** An application that does not have the starter yet. */
    private ConfigurableApplicationContext oldWriter(List<Class<?>> beans, String... properties) {
        // Spring Cloud is on the class path of every test.
        String withoutCloud = beans.contains(Factories.SpringCloud.class)
                ? ""
                : ",com.baomidou.mybatisplus.autoconfigure.IdentifierGeneratorAutoConfiguration";
        return Applications.run(
                Applications.of(beans)
                        .properties(
                                "spring.datasource.url=" + database.jdbcUrl(),
                                "spring.autoconfigure.exclude=io.mintmark.spring.MintmarkAutoConfiguration,"
                                        + "io.mintmark.spring.MintmarkLinksAutoConfiguration,"
                                        + "io.mintmark.spring.MintmarkMyBatisPlusAutoConfiguration" + withoutCloud),
                properties);
    }
}
