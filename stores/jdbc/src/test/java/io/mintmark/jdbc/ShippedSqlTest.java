package io.mintmark.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ShippedSqlTest {
    @ParameterizedTest
    @EnumSource
    void theScriptCreatesTheTableThatTheStoreWould(Dialect dialect) {
        assertThat(JdbcStore.class.getResourceAsStream(
                        "schema-" + dialect.name().toLowerCase(Locale.ROOT) + ".sql"))
                .asString(UTF_8)
                .endsWith("\nCREATE TABLE IF NOT EXISTS " + JdbcStore.DEFAULT_TABLE + " " + dialect.columns + ";\n");
    }
}
