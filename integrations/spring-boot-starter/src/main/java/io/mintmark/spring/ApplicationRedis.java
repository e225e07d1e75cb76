package io.mintmark.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.mintmark.redis.RedisProvider;
import io.mintmark.store.RegistryUrl;
import io.mintmark.store.Store;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/**
 * The store on a connection of its own, with Spring Boot's settings for Redis. The application's connection will not do:
 * it may read from replicas, and repeats a write after a reconnect.
 *
 * <p>Boot 3 and 4 keep the settings in different types, whose properties have the same names.
 */
final class ApplicationRedis {
    private static final String FACTORY_BEAN = "redisConnectionFactory";
    private static final List<String> DETAILS_TYPES = List.of(
            "org.springframework.boot.autoconfigure.data.redis.RedisConnectionDetails",
            "org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails");

    private final BeanWrapper details;

    private ApplicationRedis(Object details) {
        this.details = new BeanWrapperImpl(details);
    }

    static Supplier<Store> store(ConfigurableListableBeanFactory beans) {
        ApplicationRedis settings = new ApplicationRedis(connectionDetails(beans));
        SslBundle bundle = settings.sslBundle(beans.getBean(Environment.class));
        RegistryUrl url = new RegistryUrl((bundle == null ? "redis://" : "rediss://") + settings.afterScheme());
        return () -> bundle == null
                ? new RedisProvider().open(url)
                : new RedisProvider.Tls().open(url, bundle::createSslContext);
    }

    /** Beside another factory they would be Boot's defaults, and each machine's own Redis would be a registry. */
    private static Object connectionDetails(ConfigurableListableBeanFactory beans) {
        if (!beans.containsBeanDefinition(FACTORY_BEAN)
                || !String.valueOf(beans.getBeanDefinition(FACTORY_BEAN).getFactoryBeanName())
                        .startsWith("org.springframework.boot.")) {
            throw ApplicationStore.useUrl(
                    ApplicationStore.REDIS,
                    "needs the RedisConnectionFactory that Spring Boot makes from spring.data.redis.*");
        }
        ClassLoader loader = beans.getBeanClassLoader();
        String type = DETAILS_TYPES.get(ClassUtils.isPresent(DETAILS_TYPES.get(0), loader) ? 0 : 1);
        return beans.getBean(ClassUtils.resolveClassName(type, loader));
    }

    private String afterScheme() {
        String login = text("password").isEmpty() ? "" : encoded("username") + ":" + encoded("password") + "@";
        if (get("sentinel") != null) {
            return login + addresses("sentinel.nodes") + "/" + text("sentinel.database")
                    + "?sentinel-master=" + encoded("sentinel.master")
                    + option("sentinel-user", "sentinel.username")
                    + option("sentinel-password", "sentinel.password");
        }
        if (get("cluster") != null) {
            return login + addresses("cluster.nodes");
        }
        if (get("masterReplica") != null) {
            throw ApplicationStore.useUrl(
                    ApplicationStore.REDIS, "cannot tell which masterreplica node is the primary");
        }
        return login + address("standalone") + "/" + text("standalone.database");
    }

    /** Null without TLS. */
    private @Nullable SslBundle sslBundle(Environment environment) {
        // Before Boot 3.5, the details have no bundle.
        boolean tls = environment.getProperty("spring.data.redis.url", "").startsWith("rediss:")
                || environment.getProperty(
                        "spring.data.redis.ssl.enabled",
                        Boolean.class,
                        environment.containsProperty("spring.data.redis.ssl.bundle"));
        return Stream.of("", "sentinel.", "cluster.", "standalone.")
                .flatMap(owner -> Stream.ofNullable((SslBundle) get(owner + "sslBundle")))
                .findFirst()
                .orElseGet(() -> tls ? SslBundle.of(null) : null);
    }

    private String addresses(String list) {
        int count = get(list) instanceof List<?> nodes ? nodes.size() : 0;
        return IntStream.range(0, count)
                .mapToObj(i -> address(list + "[" + i + "]"))
                .collect(joining(","));
    }

    private String address(String node) {
        String host = text(node + ".host");
        return (host.matches("[^\\[]*:.*") ? "[" + host + "]" : host) + ":" + text(node + ".port");
    }

    private String option(String name, String property) {
        return text(property).isEmpty() ? "" : "&" + name + "=" + encoded(property);
    }

    private String encoded(String property) {
        return URLEncoder.encode(text(property), UTF_8).replace("+", "%20");
    }

    private String text(String property) {
        return requireNonNullElse(get(property), "").toString();
    }

    /** Null also if this version of Boot has no such property. */
    private @Nullable Object get(String property) {
        return details.isReadableProperty(property) ? details.getPropertyValue(property) : null;
    }
}
