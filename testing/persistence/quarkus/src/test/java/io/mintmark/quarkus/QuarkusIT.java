package io.mintmark.quarkus;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.testkit.Child;
import io.mintmark.testkit.Postgres;
import io.mintmark.testkit.Project;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged application on an empty PostgreSQL. */
class QuarkusIT {
    private static final String X = "2138787284382666759";

    @Test
    void theApplicationsBeanFillsKeysAndColumns(@TempDir Path folder) throws IOException {
        try (Postgres postgres = new Postgres(folder)) {
            Child.run(
                    folder,
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-Dquarkus.datasource.jdbc.url=" + postgres.jdbcUrl(),
                    "-Dids.registry=" + postgres.jdbcUrl(),
                    "-jar",
                    Project.file("testing/persistence/quarkus/target/quarkus-app/quarkus-run.jar")
                            .toString(),
                    "0",
                    "0",
                    X);

            assertThat(postgres.sql("SELECT id::text FROM purchase UNION SELECT code FROM purchase"))
                    .hasSize(6)
                    .contains(X)
                    .allMatch(id -> id.matches("\\d{19}"));
        }
    }
}
