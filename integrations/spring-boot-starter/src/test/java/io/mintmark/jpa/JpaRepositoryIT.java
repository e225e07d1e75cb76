package io.mintmark.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.IdSource;
import io.mintmark.spring.MintmarkId;
import io.mintmark.testkit.Postgres;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.CrudRepository;

/** The starter's annotation in Spring Data JPA. {@code HibernateIT} has the other shapes of entity. */
class JpaRepositoryIT {
    private static final long X = 2138787284382666759L;

    @Entity(name = "invoice")
    static class Invoice {
        @Id
        @MintmarkId
        Long id;

        @MintmarkId
        String code;
    }

    interface Invoices extends CrudRepository<Invoice, Long> {}

    @EnableAutoConfiguration
    @EnableJpaRepositories(considerNestedRepositories = true)
    static class Application {}

    @Test
    void saveFillsWhatIsEmptyAndKeepsWhatIsSet(@TempDir Path folder) throws IOException {
        try (Postgres postgres = new Postgres(folder);
                ConfigurableApplicationContext beans = new SpringApplicationBuilder(Application.class)
                        .web(WebApplicationType.NONE)
                        .run(
                                "--mintmark.registry=datasource",
                                "--spring.datasource.url=" + postgres.jdbcUrl(),
                                "--spring.jpa.hibernate.ddl-auto=create",
                                "--logging.level.root=off")) {
            long before = beans.getBean(IdSource.class).nextId();
            Invoice imported = new Invoice();
            imported.id = X;
            Invoice kept = beans.getBean(Invoices.class).save(imported);
            Invoice fresh = beans.getBean(Invoices.class).save(new Invoice());

            assertThat(postgres.sql("SELECT id || ' ' || code FROM invoice"))
                    .containsExactlyInAnyOrder(X + " " + kept.code, fresh.id + " " + fresh.code);
            assertThat(fresh.id).isGreaterThan(before);
            assertThat(Long.valueOf(kept.code)).isGreaterThan(before);
        }
    }
}
