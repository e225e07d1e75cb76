package io.mintmark.persistence;

import static io.mintmark.persistence.Applications.X;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.mintmark.spring.MintmarkId;
import io.mintmark.testkit.MongoDb;
import io.mintmark.testkit.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.annotation.CreatedDate;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.ReadOnlyProperty;
import org.springframework.data.annotation.Transient;
import org.springframework.data.annotation.Version;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.data.jdbc.repository.config.EnableJdbcAuditing;
import org.springframework.data.jdbc.repository.config.EnableJdbcRepositories;
import org.springframework.data.mongodb.core.MongoTemplate;
import org.springframework.data.mongodb.core.ReactiveMongoTemplate;
import org.springframework.data.r2dbc.core.R2dbcEntityTemplate;
import org.springframework.data.relational.RelationalManagedTypes;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.relational.core.query.Query;
import org.springframework.data.repository.ListCrudRepository;

/** Spring Data JDBC and R2DBC on PostgreSQL, and both kinds of Spring Data MongoDB. */
class SpringDataIT {
    private static final Map<Store, ConfigurableApplicationContext> APPLICATIONS = new EnumMap<>(Store.class);

    @AutoClose
    private static Postgres postgres;

    @AutoClose
    private static MongoDb mongo;

    @Table("purchase")
    record Purchase(@Id @MintmarkId Long id, String item) {}

    interface Purchases extends ListCrudRepository<Purchase, Long> {}

    record Invoice(
            @Id @MintmarkId String id,
            @MintmarkId long number,
            @Version Long version) {}

    abstract static class Base<K> {
        @Id
        @MintmarkId
        K id;
    }

    static class Customer extends Base<Long> {
        @io.mintmark.hibernate.MintmarkId
        String code;

        @CreatedDate
        Instant created;
    }

    record Line(@Id @MintmarkId Long id) {}

    record Gift(@Id @MintmarkId Long id) {}

    record Basket(@Id @MintmarkId Long id, List<Line> lines, Set<Gift> gifts) {}

    static class Shelf {
        @Id
        String id;

        final List<Line> lines = new ArrayList<>();
        final Set<Gift> gifts = new HashSet<>();
        Map<String, Line> named;
        Line[] array;
        Object anything;
    }

    @EnableJdbcAuditing
    @EnableJdbcRepositories(considerNestedRepositories = true)
    static class Jdbc {}

    enum Store {
        JDBC,
        R2DBC,
        MONGO,
        REACTIVE_MONGO;

        SpringApplicationBuilder application() {
            String url = mongo.url(name());
            return switch (this) {
                case JDBC ->
                    Applications.without("R2dbc|Mongo|Mybatis", Jdbc.class)
                            .properties("mintmark.registry=datasource", "spring.datasource.url=" + postgres.jdbcUrl());
                case R2DBC ->
                    Applications.without("Jdbc|DataSource|Mongo|Mybatis", Applications.OnlyAsyncIds.class)
                            .properties("spring.r2dbc.url=r2dbc:postgresql://root@127.0.0.1:" + postgres.port()
                                    + "/postgres");
                case MONGO ->
                    Applications.without("Jdbc|R2dbc|Reactive|Mybatis")
                            .properties("mintmark.registry=datasource", "spring.datasource.url=" + postgres.jdbcUrl())
                            .properties("spring.data.mongodb.uri=" + url, "spring.mongodb.uri=" + url);
                case REACTIVE_MONGO ->
                    Applications.without("Jdbc|DataSource|R2dbc|Mybatis", Applications.OnlyAsyncIds.class)
                            .properties("spring.data.mongodb.uri=" + url, "spring.mongodb.uri=" + url);
            };
        }

        <T> T bean(Class<T> type) {
            return APPLICATIONS
                    .computeIfAbsent(this, store -> application().run())
                    .getBean(type);
        }

        <T> T insert(T entity) {
            return switch (this) {
                case JDBC -> bean(JdbcAggregateTemplate.class).insert(entity);
                case R2DBC -> bean(R2dbcEntityTemplate.class).insert(entity).block();
                case MONGO -> bean(MongoTemplate.class).insert(entity);
                case REACTIVE_MONGO ->
                    bean(ReactiveMongoTemplate.class).insert(entity).block();
            };
        }

        <T> List<T> findAll(Class<T> type) {
            return switch (this) {
                case JDBC -> bean(JdbcAggregateTemplate.class).findAll(type);
                case R2DBC ->
                    bean(R2dbcEntityTemplate.class)
                            .select(Query.empty(), type)
                            .collectList()
                            .block();
                case MONGO -> bean(MongoTemplate.class).findAll(type);
                case REACTIVE_MONGO ->
                    bean(ReactiveMongoTemplate.class)
                            .findAll(type)
                            .collectList()
                            .block();
            };
        }
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        postgres = new Postgres(folder);
        mongo = MongoDb.single(folder);
        postgres.sql("""
                CREATE TABLE purchase (id bigserial PRIMARY KEY, item text);
                CREATE TABLE invoice (id text PRIMARY KEY, number bigint, version bigint);
                CREATE TABLE customer (id bigint PRIMARY KEY, code text, created timestamptz);
                CREATE TABLE ticket (id bigint PRIMARY KEY, code text, note text);
                CREATE TABLE basket (id bigint PRIMARY KEY);
                CREATE TABLE line (id bigint PRIMARY KEY, basket bigint REFERENCES basket, basket_key int);
                CREATE TABLE gift (id bigint PRIMARY KEY, basket bigint REFERENCES basket)""");
    }

    @BeforeEach
    void emptyTheTables() {
        postgres.sql("TRUNCATE purchase, invoice, customer, ticket");
    }

    @AfterAll
    static void stop() {
        APPLICATIONS.values().forEach(ConfigurableApplicationContext::close);
    }

    @ParameterizedTest
    @EnumSource
    void aRecordIsCopiedWithItsIds(Store store) {
        Purchase purchase = store.insert(new Purchase(null, "tea"));
        Invoice invoice = store.insert(new Invoice(null, 0, null));

        assertNewIds(purchase.id(), invoice.id(), invoice.number());
        assertThat(store.findAll(Purchase.class)).contains(new Purchase(purchase.id(), "tea"));
        assertThat(store.findAll(Invoice.class)).contains(invoice);
    }

    @ParameterizedTest
    @EnumSource
    void aClassWithAGenericKeyIsFilledInPlace(Store store) {
        Customer customer = new Customer();
        store.insert(customer);

        assertNewIds(customer.id, customer.code);
        assertThat(store.findAll(Customer.class))
                .extracting(each -> each.id + " " + each.code)
                .contains(customer.id + " " + customer.code);
    }

    @ParameterizedTest
    @EnumSource
    void aKotlinDataClassIsCopiedWhole(Store store) {
        Ticket ticket = new Ticket();
        ticket.setNote("urgent");
        Ticket saved = store.insert(ticket);

        assertNewIds(saved.getId(), saved.getCode());
        assertThat(store.findAll(Ticket.class))
                .containsExactly(saved)
                .extracting(Ticket::getNote)
                .containsExactly("urgent");
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatTheCallerSetIsKept(Store store) {
        store.insert(new Purchase(X, "tea"));
        store.insert(new Invoice("mine", 7, null));

        assertThat(store.findAll(Purchase.class)).contains(new Purchase(X, "tea"));
        assertThat(store.findAll(Invoice.class)).contains(new Invoice("mine", 7, 0L));
    }

    @ParameterizedTest
    @EnumSource(names = {"JDBC", "MONGO", "REACTIVE_MONGO"})
    void theEntitiesInsideAnAggregateAreFilled(Store store) {
        Basket basket = store.insert(
                new Basket(null, List.of(new Line(null), new Line(7L), new Line(null)), Set.of(new Gift(null))));

        assertNewIds(
                basket.id(),
                basket.lines().get(0).id(),
                basket.lines().get(2).id(),
                basket.gifts().iterator().next().id());
        assertThat(basket.lines().get(1).id()).isEqualTo(7);
        assertThat(store.findAll(Basket.class)).containsExactly(basket);
    }

    @ParameterizedTest
    @EnumSource(names = {"MONGO", "REACTIVE_MONGO"})
    void everyKindOfContainerInADocumentIsFilled(Store store) {
        Shelf shelf = new Shelf();
        shelf.lines.add(new Line(null));
        shelf.gifts.add(new Gift(null));
        shelf.named = Map.of("top", new Line(null));
        shelf.array = new Line[] {new Line(null)};
        shelf.anything = new Line(null);
        store.insert(shelf);

        assertNewIds(
                shelf.lines.get(0).id(),
                shelf.gifts.iterator().next().id(),
                shelf.named.get("top").id(),
                shelf.array[0].id(),
                ((Line) shelf.anything).id());
        assertThat(store.bean(MongoTemplate.class)
                        .findAll(org.bson.Document.class, "shelf")
                        .get(0)
                        .toJson())
                .contains(
                        "" + shelf.lines.get(0).id(),
                        "" + shelf.named.get("top").id());
    }

    @Test
    void aRepositoryInsertsANewRecordAndThenUpdatesIt() {
        Purchases purchases = Store.JDBC.bean(Purchases.class);
        Purchase saved = purchases.save(new Purchase(null, "tea"));
        purchases.save(new Purchase(saved.id(), "coffee"));

        assertNewIds(saved.id());
        assertThat(purchases.findAll()).containsExactly(new Purchase(saved.id(), "coffee"));
    }

    @Test
    void withAVersionSaveInsertsAKeyThatTheCallerSet() {
        Store.JDBC.bean(JdbcAggregateTemplate.class).save(new Invoice("mine", 7, null));

        assertThat(postgres.sql("SELECT id FROM invoice")).containsExactly("mine");
    }

    @Test
    void auditingStillSeesANewEntity() {
        assertThat(Store.JDBC.insert(new Customer()).created).isNotNull();
    }

    record TooSmall(@Id @MintmarkId Integer id) {}

    static class NotStored extends Base<Long> {
        @Transient
        @MintmarkId
        Long code;
    }

    static class ReadOnly extends Base<Long> {
        @ReadOnlyProperty
        @MintmarkId
        Long code;
    }

    static class Frozen extends Base<Long> {
        @MintmarkId
        final Long code = null;
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(TooSmall.class, "TooSmall.id: its type is Integer. Make it a Long, a long or a String"),
                arguments(NotStored.class, "NotStored.code: Spring Data does not store it"),
                arguments(ReadOnly.class, "ReadOnly.code: Spring Data does not store it"),
                arguments(Frozen.class, "Frozen.code: it is final"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aFieldThatCannotBeFilledStopsTheStart(Class<?> entity, String message) {
        SpringApplicationBuilder application = Applications.without(
                        "R2dbc|Mongo|Mybatis", Applications.OnlyAsyncIds.class)
                .properties("spring.datasource.url=" + postgres.jdbcUrl())
                .initializers((ConfigurableApplicationContext context) ->
                        context.getBeanFactory().registerSingleton("types", RelationalManagedTypes.from(entity)));

        assertThatThrownBy(application::run).hasStackTraceContaining(message);
    }

    @Test
    void aMissingSourceStopsTheStart() {
        SpringApplicationBuilder application = Applications.without("R2dbc|Mongo|Mybatis|MintmarkAuto", Jdbc.class)
                .properties("spring.datasource.url=" + postgres.jdbcUrl());

        assertThatThrownBy(application::run).hasStackTraceContaining("@MintmarkId found no IdSource bean");
    }

    /** A sequence's value or an ObjectId would not pass. */
    private static void assertNewIds(Object... values) {
        assertThat(Stream.of(values).map(String::valueOf))
                .doesNotHaveDuplicates()
                .allMatch(id -> id.matches("\\d{19}"));
    }
}
