package io.mintmark.spring;

import org.flywaydb.core.Flyway;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** Keeps the registry's table from disturbing Flyway's first run. */
@AutoConfiguration
@ConditionalOnMintmarkEnabled
@ConditionalOnClass(Flyway.class)
public final class MintmarkFlywayAutoConfiguration {
    @Bean
    static FlywayFirstRun mintmarkFlywayFirstRun() {
        return new FlywayFirstRun();
    }
}
