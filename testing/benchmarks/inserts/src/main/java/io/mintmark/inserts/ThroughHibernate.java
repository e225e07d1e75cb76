package io.mintmark.inserts;

import io.hypersistence.utils.hibernate.id.Tsid;
import io.mintmark.spring.MintmarkId;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/** Persists each row, and lets Hibernate batch the inserts. */
final class ThroughHibernate {
    @MappedSuperclass
    static class Row {
        String item = Contender.ITEM;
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

    @Entity(name = "by_tsid")
    static class ByTsid extends Row {
        @Id
        @Tsid
        @Nullable
        Long id;
    }

    static List<Contender<?>> contenders(BeanFactory beans) {
        EntityManagerFactory database = beans.getBean(EntityManagerFactory.class);
        Consumer<List<Row>> insert = rows -> {
            try (EntityManager session = database.createEntityManager()) {
                session.getTransaction().begin();
                rows.forEach(session::persist);
                session.getTransaction().commit();
            }
        };
        return List.of(
                new Contender<>("Hibernate, IDENTITY", ByIdentity::new, insert),
                new Contender<>("Hibernate, a pooled sequence", BySequence::new, insert),
                new Contender<>("Hibernate, @Tsid", ByTsid::new, insert),
                new Contender<>("Hibernate, @MintmarkId", ByMintmark::new, insert));
    }

    private ThroughHibernate() {}
}
