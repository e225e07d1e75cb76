package io.mintmark.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import io.micrometer.core.instrument.MeterRegistry;
import io.mintmark.IdSource;
import io.mintmark.IdUnavailableException;
import io.mintmark.Layout;
import io.mintmark.Mintmark;
import io.mintmark.Registry;
import io.mintmark.testkit.Ports;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.SpringProperties;

/** Applications with no web server, on Boot's default in-memory database. */
class AutoConfigurationTest {
    @TempDir
    Path folder;

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Plain {}

    static class OwnSource {
        @Bean
        IdSource own() {
            return new IdSource() {
                @Override
                public long nextId() {
                    return 42;
                }

                @Override
                public void nextIds(long[] into) {
                    throw new UnsupportedOperationException();
                }
            };
        }
    }

    /** Wants IDs at both ends of its life. */
    static class Eager implements SmartInitializingSingleton {
        final List<Long> ids = new ArrayList<>();
        int heldAfterCreation = -1;

        @Autowired
        IdSource source;

        @Autowired
        MintmarkProperties properties;

        @PostConstruct
        @PreDestroy
        void take() {
            ids.add(source.nextId());
        }

        @Override
        public void afterSingletonsInstantiated() {
            heldAfterCreation = held(properties.registry()).size();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @AutoConfigurationPackage(basePackages = "io.mintmark.mistaken")
    static class Mistaken {}

    @Test
    void aCommandInAMessageIsNotSpelledAsAProperty() {
        String url = "file:" + folder;
        try (Registry registry = Mintmark.builder().registry(url).openRegistry()) {
            registry.init();
            registry.reserve(List.of(354));
        }

        assertThatThrownBy(() -> run(List.of(), "registry=" + url, "node-id=354", "lease=6s"))
                .hasStackTraceContaining("free it with: mintmark reserve --undo 354");
    }

    @ParameterizedTest
    @ValueSource(strings = {"redis", "mongodb"})
    void theModuleOfTheApplicationsOwnStoreIsNamedIfItIsMissing(String store) {
        assertThatThrownBy(() -> Applications.run(Applications.of(List.of()), "mintmark.registry=" + store))
                .hasStackTraceContaining("Add the dependency io.mintmark:mintmark-" + store);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lanes=2                                          | no source of IDs is named
            standalone=true servers=http://127.0.0.1:1       | mintmark.standalone and mintmark.servers each
            registry=datasource                              | in-memory database
            registry=jdbc:h2:mem:ids datacenter=0            | in-memory database
            registry=jdbc:postgresql://127.0.0.1:1/a?password=secret | needs mintmark.datacenter 0 or 1
            registry=etcd://127.0.0.1:1 datacenter=0         | add the dependency io.mintmark:mintmark-etcd
            registry=datasource lease=2s                     | mintmark.lease 2s is out of range
            servers=127.0.0.1:1                              | is not a box's URL
            """)
    void aWrongSetUpFailsWithAnAnalysisThatSaysWhatToWrite(String properties, String cause) {
        PrintStream console = System.out;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setOut(new PrintStream(log, true, UTF_8));
        try {
            assertThatThrownBy(() -> run(List.of(), properties.split(" ", -1))).isInstanceOf(RuntimeException.class);
        } finally {
            System.setOut(console);
        }

        assertThat(log.toString(UTF_8))
                .containsSubsequence(
                        "APPLICATION FAILED TO START",
                        cause,
                        "mintmark.registry=datasource",
                        "mintmark.standalone=true")
                .doesNotContain("secret");
    }

    @Test
    void anApplicationsOwnSourceWinsAndNeedsNoProperty() {
        try (ConfigurableApplicationContext context = run(List.of(OwnSource.class))) {
            assertThat(context.getBean(IdSource.class).nextId()).isEqualTo(42);
            assertThat(context.getBean(IdentifierGenerator.class).nextId(this)).isEqualTo(42L);
        }
    }

    @Test
    void theOptionsReachTheBoxAndItsMetricsTheRegistry() {
        try (ConfigurableApplicationContext context =
                run(List.of(), registry(), "datacenter=1", "node-id=40", "layout=js-safe")) {
            assertThat(Layout.JS_SAFE
                            .decode(context.getBean(IdSource.class).nextId())
                            .node())
                    .isEqualTo(40);
            assertThat(context.getBean(MeterRegistry.class)
                            .get("mintmark.ids")
                            .functionCounter()
                            .count())
                    .isEqualTo(1);
        }
    }

    @Test
    void withServersTheBeanIsAClient() {
        int port = Ports.free();
        try (ConfigurableApplicationContext context =
                run(List.of(), "servers=http://127.0.0.1:" + port, "timeout=100ms")) {
            assertThatThrownBy(context.getBean(IdSource.class)::nextId)
                    .isInstanceOf(IdUnavailableException.class)
                    .hasMessageContaining(":" + port);
            assertThat(HealthReport.of(context.getBean(ManagedIds.class)).status())
                    .isEqualTo("OUT_OF_SERVICE");
        }
    }

    /** A CRaC checkpoint stops the context, and a restore starts it. */
    @Test
    void aStoppedApplicationHoldsNothingAndClaimsAnewWhenStarted() {
        try (ConfigurableApplicationContext context = run(List.of(), registry())) {
            IdSource ids = context.getBean(IdSource.class);
            long before = ids.nextId();
            String firstHolder = held("file:" + folder).get(0).holder();

            context.stop();
            assertThatThrownBy(ids::nextId).hasMessageContaining("stopped");
            assertThat(held("file:" + folder)).isEmpty();

            context.start();
            assertThat(ids.nextId()).isGreaterThan(before);
            assertThat(held("file:" + folder))
                    .map(Registry.Node::holder)
                    .hasSize(1)
                    .doesNotContain(firstHolder);
        }
    }

    @Test
    void beansGetIdsWhileTheyAreCreatedAndDestroyed() {
        Eager eager;
        try (ConfigurableApplicationContext context = run(List.of(Eager.class), registry())) {
            eager = context.getBean(Eager.class);
        }

        assertThat(eager.ids).hasSize(2).doesNotHaveDuplicates();
        assertThat(eager.heldAfterCreation).isOne();
        assertThat(held("file:" + folder)).isEmpty();
    }

    @Test
    void nothingIsHeldWhenTheCheckpointOnRefreshIsDue() {
        // Spring has read this property by now, so it does not try the checkpoint, which needs a CRaC JDK.
        run(List.of(), registry()).close();
        SpringProperties.setProperty("spring.context.checkpoint", "onRefresh");
        try (ConfigurableApplicationContext context = run(List.of(Eager.class), registry())) {
            assertThat(context.getBean(Eager.class).ids).hasSize(1);
            assertThat(context.getBean(Eager.class).heldAfterCreation).isZero();
            assertThat(held("file:" + folder)).hasSize(1);
        } finally {
            SpringProperties.setProperty("spring.context.checkpoint", null);
        }
    }

    @Test
    void anIdOfAnotherTypeIsNamedAtTheStart() {
        assertThatThrownBy(() -> new SpringApplicationBuilder(Mistaken.class)
                        .web(WebApplicationType.NONE)
                        .run("--mintmark." + registry(), "--logging.level.root=off"))
                .hasStackTraceContaining("Coupon.id: its type is Integer");
    }

    @Test
    void idesFindEveryPropertyWithItsDescription() throws IOException {
        String metadata = "";
        for (URL each : Collections.list(
                getClass().getClassLoader().getResources("META-INF/spring-configuration-metadata.json"))) {
            try (InputStream in = each.openStream()) {
                metadata += new String(in.readAllBytes(), UTF_8);
            }
        }

        assertThat(metadata).contains("\"mintmark.max-clock-step\"", "URLs of running boxes");
    }

    private String registry() {
        return "registry=file:" + folder;
    }

    private static List<Registry.Node> held(String url) {
        try (Registry registry = Mintmark.builder().registry(url).openRegistry()) {
            return registry.nodes().inUse();
        }
    }

    private static ConfigurableApplicationContext run(List<Class<?>> beans, String... properties) {
        return new SpringApplicationBuilder(Plain.class)
                .sources(beans.toArray(Class<?>[]::new))
                .web(WebApplicationType.NONE)
                .properties("logging.level.root=error", "spring.main.banner-mode=off")
                .run(Stream.of(properties)
                        .map(property -> "--mintmark." + property)
                        .toArray(String[]::new));
    }
}
