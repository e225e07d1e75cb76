package io.mintmark.apps.fresh;

import io.mintmark.spring.MintmarkId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.lang.management.ManagementFactory;
import org.springframework.aot.AotDetector;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.CrudRepository;

/** A new application, which inserts one row and ends. */
@SpringBootApplication
@EnableJpaRepositories(considerNestedRepositories = true)
public class Shop {
    @Entity(name = "purchase")
    public static class Purchase {
        @Id
        @MintmarkId
        Long id = Long.getLong("id"); // Null, except in the run without Mintmark that its cost is compared with.
    }

    public interface Purchases extends CrudRepository<Purchase, Long> {}

    @Bean
    CommandLineRunner insert(Purchases purchases) {
        return arguments -> System.out.println(
                "inserted " + purchases.save(new Purchase()).id + " aot=" + AotDetector.useGeneratedArtifacts()
                        + " after " + ManagementFactory.getRuntimeMXBean().getUptime() + " ms");
    }

    public static void main(String[] arguments) {
        SpringApplication.run(Shop.class, arguments).close();
    }
}
