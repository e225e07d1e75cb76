package io.mintmark.spring;

import io.mintmark.store.Store;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Keeps the registry in the application's own Redis or MongoDB. */
final class ApplicationStore {
    static final String REDIS = "redis";
    static final String MONGODB = "mongodb";

    /** What opens the store, or null if the registry is elsewhere. */
    static @Nullable Supplier<Store> choose(MintmarkProperties properties, ConfigurableListableBeanFactory beans) {
        if (properties.registryIs(REDIS)) {
            require(REDIS, "io.mintmark.redis.RedisProvider", "io.mintmark:mintmark-redis");
            return ApplicationRedis.store(beans);
        }
        if (properties.registryIs(MONGODB)) {
            require(MONGODB, "io.mintmark.mongodb.MongoStore", "io.mintmark:mintmark-mongodb");
            require(
                    MONGODB,
                    "org.springframework.data.mongodb.MongoDatabaseFactory",
                    "spring-boot-starter-data-mongodb");
            return ApplicationMongo.store(beans);
        }
        return null;
    }

    static SetUpException useUrl(String store, String problem) {
        return new SetUpException(
                "mintmark.registry=" + store + " " + problem,
                "Set mintmark.registry=" + store + "://... and mintmark.datacenter=0 instead.");
    }

    private static void require(String store, String className, String dependency) {
        if (!ClassUtils.isPresent(className, ApplicationStore.class.getClassLoader())) {
            throw new SetUpException(
                    "mintmark.registry=" + store + " needs a module that is missing",
                    "Add the dependency " + dependency + ".");
        }
    }

    private ApplicationStore() {}
}
