package io.mintmark.apps;

import java.util.stream.Stream;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.PropertySource;

/** An application that starts quickly: it has no Hibernate, and migrates only if a test says so. */
@Configuration(proxyBeanMethods = false)
@PropertySource("classpath:small.properties")
@EnableAutoConfiguration(
        excludeName = {
            "org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration",
            "org.springframework.boot.autoconfigure.data.jpa.JpaRepositoriesAutoConfiguration",
            "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration",
            "org.springframework.boot.data.jpa.autoconfigure.DataJpaRepositoriesAutoConfiguration"
        })
class SmallApplication {
    static SpringApplicationBuilder with(Class<?>... beans) {
        return new SpringApplicationBuilder(beans)
                .sources(SmallApplication.class)
                .web(WebApplicationType.NONE)
                .properties("logging.level.root=warn", "spring.main.banner-mode=off");
    }

    static ConfigurableApplicationContext run(SpringApplicationBuilder application, String... properties) {
        return application.run(Stream.of(properties).map(each -> "--" + each).toArray(String[]::new));
    }
}
