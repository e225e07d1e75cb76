package io.mintmark.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.IdSource;
import io.mintmark.testkit.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;

class CreateIT {
    @Test
    void aRegistryThatAUrlNamesIsCreatedOnlyIfAPropertySaysSo(@TempDir Path folder) throws IOException {
        try (Postgres database = new Postgres(folder)) {
            assertThatThrownBy(() -> run(database, false))
                    .hasStackTraceContaining("mintmark init --datacenter 0 (or start a box with mintmark.create)");

            try (ConfigurableApplicationContext context = run(database, true)) {
                assertThat(context.getBean(IdSource.class).nextId()).isPositive();
            }
        }
    }

    private static ConfigurableApplicationContext run(Postgres database, boolean create) {
        return Applications.run(
                Applications.of(List.of()),
                "mintmark.registry=" + database.jdbcUrl(),
                "mintmark.datacenter=0",
                "mintmark.lease=6s",
                "mintmark.create=" + create);
    }
}
