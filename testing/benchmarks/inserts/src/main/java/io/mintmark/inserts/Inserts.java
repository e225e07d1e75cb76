package io.mintmark.inserts;

import io.mintmark.spring.MintmarkId;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Inserts rows under each kind of key in turn, and prints the rows a second. The first argument is the rounds. */
@SpringBootApplication
class Inserts {
    private static final int TRANSACTIONS = 50;
    private static final int ROWS_PER_TRANSACTION = 1000;

    @MappedSuperclass
    static class Row {
        String item = "a box of tea";
    }

    @Entity(name = "by_identity")
    static class ByIdentity extends Row {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        @Nullable
        Long id;
    }

    /** Hibernate's default: the pooled optimiser, which takes 50 values at a time. */
    @Entity(name = "by_sequence")
    static class BySequence extends Row {
        @Id
        @GeneratedValue(strategy = GenerationType.SEQUENCE)
        @Nullable
        Long id;
    }

    @Entity(name = "by_mintmark")
    static class ByMintmark extends Row {
        @Id
        @MintmarkId
        @Nullable
        Long id;
    }

    public static void main(String[] args) {
        try (ConfigurableApplicationContext application = SpringApplication.run(Inserts.class, args)) {
            EntityManagerFactory database = application.getBean(EntityManagerFactory.class);
            for (int round = 0; round < Integer.parseInt(args[0]); round++) {
                time("IDENTITY", ByIdentity::new, database);
                time("a pooled sequence", BySequence::new, database);
                time("@MintmarkId", ByMintmark::new, database);
            }
        }
    }

    private static void time(String key, Supplier<Row> rows, EntityManagerFactory database) {
        long startNanos = System.nanoTime();
        for (int i = 0; i < TRANSACTIONS; i++) {
            try (EntityManager session = database.createEntityManager()) {
                session.getTransaction().begin();
                Stream.generate(rows).limit(ROWS_PER_TRANSACTION).forEach(session::persist);
                session.getTransaction().commit();
            }
        }
        System.out.println(
                "rate\t" + key + "\t" + TRANSACTIONS * ROWS_PER_TRANSACTION * 1e9 / (System.nanoTime() - startNanos));
    }
}
