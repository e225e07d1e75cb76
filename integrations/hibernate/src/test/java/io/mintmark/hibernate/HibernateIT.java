package io.mintmark.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.mintmark.Mintmark;
import io.mintmark.testkit.Postgres;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.Transient;
import jakarta.persistence.Version;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Hibernate with no framework around it, on PostgreSQL. */
class HibernateIT {
    private static final long X = 2138787284382666759L;

    @AutoClose
    private static Postgres postgres;

    @AutoClose
    private static Mintmark ids;

    @AutoClose
    private static SessionFactory factory;

    @Entity(name = "boxed")
    static class Boxed {
        @Id
        @MintmarkId
        Long id;

        @MintmarkId
        String code;

        @MintmarkId
        long tracking;

        @Version
        Long version;
    }

    @Embeddable
    static class Parcel {
        @MintmarkId
        long tracking;
    }

    @Entity(name = "primitive")
    static class Primitive {
        @Id
        @MintmarkId
        long id;
    }

    @MappedSuperclass
    static class Base<K extends Serializable> {
        @Id
        @MintmarkId
        K id;

        @MintmarkId
        K code;
    }

    @Entity(name = "generic_long")
    static class GenericLong extends Base<Long> {}

    @Entity(name = "generic_string")
    static class GenericString extends Base<String> {}

    @Entity(name = "child")
    static class Child extends GenericLong {}

    @Embeddable
    record Key(String region, @MintmarkId Long id) {}

    @Entity(name = "record_key")
    static class RecordKey {
        @EmbeddedId
        Key key;
    }

    record Pair(String region, Long id) {}

    @Entity(name = "id_class")
    @IdClass(Pair.class)
    static class WithIdClass {
        @Id
        String region = "eu";

        @Id
        @MintmarkId
        Long id;
    }

    @Entity(name = "getter")
    static class Getter {
        private Long id;

        @Id
        @MintmarkId
        @GeneratedValue
        Long getId() {
            return id;
        }

        void setId(Long id) {
            this.id = id;
        }
    }

    enum Way {
        PERSIST,
        MERGE,
        STATELESS;

        void insert(Object entity) {
            switch (this) {
                case PERSIST -> factory.inTransaction(session -> session.persist(entity));
                case MERGE -> factory.inTransaction(session -> session.merge(entity));
                case STATELESS -> factory.inStatelessTransaction(session -> session.insert(entity));
            }
        }
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        postgres = new Postgres(folder);
        ids = Mintmark.builder().registry("file:" + folder.resolve("registry")).open();
        Configuration configuration = configuration(
                Boxed.class,
                Primitive.class,
                GenericLong.class,
                GenericString.class,
                Child.class,
                RecordKey.class,
                WithIdClass.class,
                Getter.class);
        configuration.getProperties().put(MintmarkId.ID_SOURCE, ids);
        factory = configuration.setProperty("hibernate.hbm2ddl.auto", "create").buildSessionFactory();
    }

    @ParameterizedTest
    @EnumSource
    void keysAndOtherColumnsAreFilled(Way way) {
        long before = ids.nextId();
        List<String> values = insertOneOfEach(way, null);
        long after = ids.nextId();

        assertThat(values)
                .doesNotHaveDuplicates()
                .allSatisfy(id -> assertThat(Long.valueOf(id)).isStrictlyBetween(before, after));
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatTheCallerSetIsKept(Way way) {
        assertThat(insertOneOfEach(way, X)).containsOnly("" + X);
    }

    @Test
    void anUpdateKeepsOneColumnAndChangesAnother() {
        Boxed boxed = new Boxed();
        Way.PERSIST.insert(boxed);
        String code = boxed.code;
        boxed.tracking = X;
        Way.MERGE.insert(boxed);

        assertThat(postgres.sql("SELECT code || ' ' || tracking FROM boxed WHERE id = " + boxed.id))
                .containsExactly(code + " " + X);
    }

    /** Returns what the database then holds in the marked columns. */
    private static List<String> insertOneOfEach(Way way, Long id) {
        postgres.sql("TRUNCATE boxed, primitive, generic_long, generic_string, record_key, id_class, getter");
        String text = id == null ? null : id.toString();
        Boxed boxed = new Boxed();
        Primitive primitive = new Primitive();
        GenericLong number = new Child();
        GenericString string = new GenericString();
        RecordKey recordKey = new RecordKey();
        WithIdClass idClass = new WithIdClass();
        Getter getter = new Getter();
        boxed.id = number.id = number.code = idClass.id = getter.id = id;
        boxed.code = string.id = string.code = text;
        primitive.id = boxed.tracking = id == null ? 0 : id;
        recordKey.key = new Key("eu", id);
        Stream.of(boxed, primitive, number, string, recordKey, idClass, getter).forEach(way::insert);
        List<String> values = postgres.sql("""
                SELECT unnest(ARRAY[b.id, b.code::bigint, b.tracking, p.id, l.id, l.code, s.id::bigint, s.code::bigint, r.id, c.id, g.id])
                FROM boxed b, primitive p, generic_long l, generic_string s, record_key r, id_class c, getter g""");
        assertThat(values).hasSize(11);
        return values;
    }

    @MappedSuperclass
    static class Keyed {
        @Id
        Long id;
    }

    @Entity
    static class TooSmall extends Base<Integer> {}

    @Entity
    static class TooSmallColumn extends Keyed {
        @MintmarkId
        int code;
    }

    @Entity
    static class NotStored extends Keyed {
        @Transient
        @MintmarkId
        Long code;
    }

    @Entity
    static class NotInserted extends Keyed {
        @Column(insertable = false)
        @MintmarkId
        Long code;
    }

    @Entity
    static class OnTheUnreadGetter extends Keyed {
        Long code;

        @MintmarkId
        Long getCode() {
            return code;
        }
    }

    @Entity
    static class InACollection extends Keyed {
        @ElementCollection
        List<Parcel> parcels;
    }

    @Entity
    static class InAnEmbeddable extends Keyed {
        @Embedded
        Parcel parcel;
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(TooSmall.class, "its type is Integer. Make it a Long, a long or a String"),
                arguments(TooSmallColumn.class, "TooSmallColumn.code: its type is int"),
                arguments(NotStored.class, "NotStored.code: Hibernate does not insert it"),
                arguments(NotInserted.class, "NotInserted.code: Hibernate does not insert it"),
                arguments(OnTheUnreadGetter.class, "both on fields, or both on getters"),
                arguments(InACollection.class, "Parcel.tracking: it is in an embeddable"),
                arguments(InAnEmbeddable.class, "Move the field to the entity"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aFieldThatCannotBeFilledStopsTheStart(Class<?> entity, String message) {
        Configuration configuration = configuration(entity);
        configuration.getProperties().put(MintmarkId.ID_SOURCE, ids);

        assertThatThrownBy(configuration::buildSessionFactory).hasStackTraceContaining(message);
    }

    @Entity
    static class Unmarked extends Keyed {}

    @Test
    void aMissingSourceStopsTheStartOnlyIfAFieldNeedsIt() {
        configuration(Unmarked.class).buildSessionFactory().close();

        assertThatThrownBy(configuration(Primitive.class)::buildSessionFactory)
                .hasStackTraceContaining("Put one into Hibernate's setting hibernate.mintmark.id_source");
        assertThatThrownBy(configuration(Primitive.class).setProperty(MintmarkId.ID_SOURCE, "ids")::buildSessionFactory)
                .hasStackTraceContaining("Set it to the IdSource object itself");
    }

    private static Configuration configuration(Class<?>... entities) {
        Configuration configuration = new Configuration().setProperty("hibernate.connection.url", postgres.jdbcUrl());
        Stream.of(entities).forEach(configuration::addAnnotatedClass);
        return configuration;
    }
}
