package io.mintmark.apps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.when;
import static org.springframework.boot.test.context.SpringBootTest.WebEnvironment.RANDOM_PORT;

import io.mintmark.IdSource;
import io.mintmark.Layout;
import io.mintmark.spring.MintmarkAutoConfiguration;
import io.mintmark.testkit.Http;
import io.mintmark.testkit.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

/** Tests as a user writes them. */
class UsersTestsIT {
    private static final ApplicationContextRunner STARTER =
            new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(MintmarkAutoConfiguration.class));

    @AutoClose
    private static Postgres database;

    @BeforeAll
    static void startDatabase(@TempDir Path folder) throws IOException {
        database = new Postgres(folder);
    }

    @Test
    void projectsWithDifferentLayoutsBothGetIdsWhateverSourceTheyName() {
        for (String name : new String[] {"mintmark", "js-safe"}) {
            STARTER.withPropertyValues("mintmark.test-only=true", "mintmark.standalone=true", "mintmark.layout=" + name)
                    .run(context -> assertIsFromNow(context.getBean(IdSource.class), Layout.parse(name)));
        }
    }

    @Test
    void theTestOnlySourceIsRefusedWithoutSpringTest() {
        STARTER.withPropertyValues("mintmark.test-only=true")
                .withClassLoader(new FilteredClassLoader("org.springframework.test"))
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("this is no test"));
    }

    @Test
    void outsideSpringsTestFrameworkNothingFallsBackToTheTestOnlySource() {
        assertThatThrownBy(() -> SmallApplication.run(SmallApplication.with()))
                .hasStackTraceContaining("no source of IDs is named");
        assertThatThrownBy(() -> SmallApplication.run(SmallApplication.with(), "mintmark.registry=datasource"))
                .hasStackTraceContaining("in-memory database");
    }

    @Test
    void theStarterCanBeTurnedOff() {
        try (ConfigurableApplicationContext context =
                SmallApplication.run(SmallApplication.with(), "mintmark.enabled=false")) {
            assertThat(context.getBeanNamesForType(IdSource.class)).isEmpty();
        }
    }

    @Nested
    @SpringBootTest(classes = SmallApplication.class)
    class WithNoSetting {
        @Test
        void idsFlow(@Autowired IdSource ids, @Autowired Layout layout) {
            assertIsFromNow(ids, layout);
        }
    }

    @Nested
    @SpringBootTest(classes = SmallApplication.class, properties = "mintmark.registry=datasource")
    class WithProductionsSettingOnAnInMemoryDatabase {
        @Test
        void idsFlow(@Autowired IdSource ids) {
            assertIsFromNow(ids, Layout.DEFAULT);
        }
    }

    @Nested
    @DirtiesContext
    @SpringBootTest(classes = SmallApplication.class, properties = "mintmark.registry=datasource")
    class WithProductionsSettingOnAFreshRealDatabase {
        @DynamicPropertySource
        static void connect(DynamicPropertyRegistry properties) {
            properties.add("spring.datasource.url", database::jdbcUrl);
        }

        @Test
        void idsComeFromARealLease(@Autowired IdSource ids) {
            int node = Layout.DEFAULT.decode(ids.nextId()).node();

            assertThat(database.sql("SELECT name FROM mintmark_registry")).contains("node-" + node);
        }
    }

    @Nested
    @DirtiesContext
    @SpringBootTest(
            classes = SmallApplication.class,
            webEnvironment = RANDOM_PORT,
            properties = {
                "management.endpoint.health.probes.enabled=true",
                "management.endpoints.web.exposure.include=*"
            })
    class WithAMockAndActuator {
        @MockitoBean
        IdSource ids;

        @Test
        void theMockIsTheBeanAndTheApplicationIsHealthy(
                @Autowired ConfigurableApplicationContext context, @Value("${local.server.port}") int port) {
            when(ids.nextId()).thenReturn(42L);
            String actuator = "http://127.0.0.1:" + port + "/actuator";

            assertThat(context.getBean(IdSource.class).nextId()).isEqualTo(42);
            assertThat(Http.get(actuator + "/health").text("status")).isEqualTo("UP");
            assertThat(Http.get(actuator + "/health/readiness").text("status")).isEqualTo("UP");
            assertThat(Http.get(actuator + "/metrics/mintmark.ready").status()).isEqualTo(200);
        }
    }

    private static void assertIsFromNow(IdSource ids, Layout layout) {
        Instant before = Instant.now().minus(Duration.ofMillis(1));
        assertThat(layout.decode(ids.nextId()).time()).isBetween(before, Instant.now());
    }
}
