package io.mintmark.persistence;

import static io.mintmark.persistence.Applications.X;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.spring.MintmarkId;
import io.mintmark.testkit.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mybatis.spring.SqlSessionFactoryBean;
import org.mybatis.spring.mapper.MapperFactoryBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.GenericApplicationContext;

/** MyBatis without MyBatis-Plus, on PostgreSQL. */
class MyBatisIT {
    private static final String ROWS =
            "<script>INSERT INTO purchase VALUES <foreach item='p' separator=',' collection=";
    private static final String END = ">(#{p.id}, #{p.code})</foreach></script>";

    @AutoClose
    private static Postgres postgres;

    private static ConfigurableApplicationContext application;
    private static Purchases purchases;

    static class Base<K> {
        @MintmarkId
        K id;
    }

    static class Purchase extends Base<Long> {
        @MintmarkId
        String code;

        Basket basket;

        @Override
        public String toString() {
            return id + " " + code;
        }
    }

    record Basket(List<Purchase> purchases) {}

    record Wrapper<T>(T row) {}

    interface Purchases {
        @Insert("INSERT INTO purchase (id, code) VALUES (#{id}, #{code})")
        void insert(Purchase purchase);

        @Insert("INSERT INTO purchase VALUES (#{id}, #{code})")
        void insertTicket(Ticket ticket);

        @Insert("<script>INSERT INTO purchase VALUES (<if test='p.id != null'>#{p.id},</if> #{p.code})</script>")
        void insertNamed(@Param("p") Purchase purchase, @Param("other") String other);

        @Insert(ROWS + "'list'" + END)
        void insertList(List<Purchase> purchases);

        @Insert(ROWS + "'array'" + END)
        void insertArray(Purchase... purchases);

        @Insert(ROWS + "'purchases'" + END)
        void insertBasket(Basket basket);

        @Insert("INSERT INTO purchase VALUES (#{row.id}, #{row.code})")
        void insertWrapped(Wrapper<Purchase> wrapper);

        @Update("UPDATE purchase SET code = #{code} WHERE id = #{id}")
        void update(Purchase purchase);
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        postgres = new Postgres(folder);
        postgres.sql("CREATE TABLE purchase (id bigint PRIMARY KEY, code text)");
        application = run(Purchases.class);
        purchases = application.getBean(Purchases.class);
    }

    @BeforeEach
    void emptyTheTable() {
        postgres.sql("TRUNCATE purchase");
    }

    @AfterAll
    static void stop() {
        application.close();
    }

    @Test
    void everyShapeOfParameterIsFilled() {
        List<Purchase> all = Stream.generate(Purchase::new).limit(9).toList();
        Basket basket = new Basket(all.subList(6, 8));
        all.get(6).basket = basket; // A cycle.

        purchases.insert(all.get(0));
        purchases.insertNamed(all.get(1), "other");
        purchases.insertList(all.subList(2, 4));
        purchases.insertArray(all.get(4), all.get(5));
        purchases.insertBasket(basket);
        purchases.insertWrapped(new Wrapper<>(all.get(8)));

        assertStored(all.stream().map(Purchase::toString).toArray(String[]::new));
    }

    @Test
    void aKotlinDataClassIsFilledInPlace() {
        Ticket ticket = new Ticket();
        purchases.insertTicket(ticket);

        assertStored(ticket.getId() + " " + ticket.getCode());
    }

    @Test
    void aValueThatTheCallerSetIsKeptAndAnUpdateFillsNothing() {
        Purchase purchase = new Purchase();
        purchase.id = X;
        purchases.insert(purchase);
        assertStored(X + " " + purchase.code);

        purchase.code = null;
        purchases.update(purchase);
        assertThat(postgres.sql("SELECT id FROM purchase WHERE code IS NULL")).containsExactly("" + X);
    }

    static class HandMade {
        @Bean
        SqlSessionFactoryBean factory(DataSource source) {
            SqlSessionFactoryBean factory = new SqlSessionFactoryBean();
            factory.setDataSource(source);
            return factory;
        }
    }

    @Test
    void aBatchOfAHandMadeFactoryIsFilled() {
        Purchase first = new Purchase();
        Purchase second = new Purchase();
        try (ConfigurableApplicationContext other = run(Purchases.class, HandMade.class);
                SqlSession session = other.getBean(SqlSessionFactory.class).openSession(ExecutorType.BATCH)) {
            Stream.of(first, second).forEach(session.getMapper(Purchases.class)::insert);
            session.commit();
        }

        assertStored(first.toString(), second.toString());
    }

    record Frozen(@MintmarkId Long id) {}

    interface Records {
        @Insert("INSERT INTO purchase VALUES (#{list[0].id})")
        void insert(List<Frozen> records);
    }

    static class TooSmall extends Base<Integer> {}

    interface Generic<T> {
        @Insert("INSERT INTO purchase VALUES (#{id})")
        void insert(T row);
    }

    interface Integers extends Generic<TooSmall> {}

    @Test
    void aFieldThatCannotBeFilledStopsTheStart() {
        assertThatThrownBy(() -> run(Records.class))
                .hasStackTraceContaining("Frozen.id: MyBatis cannot hand back a copy");
        assertThatThrownBy(() -> run(Integers.class)).hasStackTraceContaining("TooSmall.id: its type is Integer");
    }

    private static void assertStored(String... rows) {
        assertThat(postgres.sql("SELECT id || ' ' || code FROM purchase"))
                .containsExactlyInAnyOrder(rows)
                .allMatch(row -> row.matches("\\d{19} \\d{19}"));
    }

    private static ConfigurableApplicationContext run(Class<?> mapper, Class<?>... sources) {
        return Applications.without("R2dbc|Mongo|JdbcRepositories", sources)
                .properties("mintmark.registry=datasource", "spring.datasource.url=" + postgres.jdbcUrl())
                .initializers((GenericApplicationContext context) ->
                        context.registerBean(MapperFactoryBean.class, () -> {
                            MapperFactoryBean<?> bean = new MapperFactoryBean<>(mapper);
                            bean.setSqlSessionFactory(context.getBean(SqlSessionFactory.class));
                            return bean;
                        }))
                .run();
    }
}
