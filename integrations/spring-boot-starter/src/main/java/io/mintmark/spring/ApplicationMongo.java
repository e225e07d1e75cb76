package io.mintmark.spring;

import com.mongodb.client.MongoClient;
import io.mintmark.mongodb.MongoStore;
import io.mintmark.store.Store;
import java.util.function.Supplier;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.NamedBeanHolder;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.core.SimpleMongoClientDatabaseFactory;

/** The store in the application's MongoDB database, through the application's client. */
final class ApplicationMongo {
    static Supplier<Store> store(ConfigurableListableBeanFactory beans) {
        NamedBeanHolder<MongoClient> client;
        MongoDatabaseFactory factory;
        try {
            client = beans.resolveNamedBean(MongoClient.class);
            factory = beans.getBean(MongoDatabaseFactory.class);
        } catch (NoSuchBeanDefinitionException noneOrSeveral) {
            throw ApplicationStore.useUrl(
                    ApplicationStore.MONGODB, "needs one MongoClient bean and one MongoDatabaseFactory bean");
        }
        if (factory.getClass() != SimpleMongoClientDatabaseFactory.class) {
            throw ApplicationStore.useUrl(
                    ApplicationStore.MONGODB,
                    "cannot use " + factory.getClass().getName()
                            + ": it may choose among databases, and two registries hand out the same IDs");
        }
        // So the lease is released before the client closes.
        beans.registerDependentBean(client.getBeanName(), RegistryDataSource.IDS_BEAN);
        String database = factory.getMongoDatabase().getName();
        return () -> MongoStore.of(client.getBeanInstance(), database);
    }

    private ApplicationMongo() {}
}
