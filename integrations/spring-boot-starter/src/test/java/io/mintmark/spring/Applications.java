package io.mintmark.spring;

import io.mintmark.spring.shop.Shop;
import java.util.List;
import java.util.stream.Stream;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts small applications that have MyBatis-Plus, and neither Hibernate nor a web server. */
final class Applications {
    @EnableAutoConfiguration(
            excludeName = {
                "org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration",
                "org.springframework.boot.autoconfigure.data.jpa.JpaRepositoriesAutoConfiguration",
                "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration",
                "org.springframework.boot.data.jpa.autoconfigure.DataJpaRepositoriesAutoConfiguration"
            })
    static class Base {}

    static SpringApplicationBuilder of(List<Class<?>> beans) {
        return new SpringApplicationBuilder(Base.class)
                .sources(beans.toArray(Class<?>[]::new))
                .web(WebApplicationType.NONE)
                .properties(
                        "logging.level.root=off",
                        "spring.main.banner-mode=off",
                        "mybatis-plus.global-config.banner=false");
    }

    static ConfigurableApplicationContext run(SpringApplicationBuilder application, String... properties) {
        return application.run(Stream.of(properties).map(each -> "--" + each).toArray(String[]::new));
    }

    /** Inserts a row, and returns the ID that MyBatis-Plus gave it. */
    static long insert(SqlSessionFactory factory) {
        if (!factory.getConfiguration().hasMapper(Shop.Notes.class)) {
            factory.getConfiguration().addMapper(Shop.Notes.class);
        }
        try (SqlSession session = factory.openSession(true)) {
            Shop.Note note = new Shop.Note();
            session.getMapper(Shop.Notes.class).insert(note);
            return note.id;
        }
    }

    private Applications() {}
}
