package io.mintmark.spring;

import io.mintmark.IdSource;
import org.apache.ibatis.session.SqlSessionFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.data.mongodb.core.mapping.MongoMappingContext;
import org.springframework.data.mongodb.core.mapping.event.ReactiveBeforeConvertCallback;
import org.springframework.data.relational.core.mapping.RelationalMappingContext;
import org.springframework.data.relational.core.mapping.event.BeforeConvertCallback;
import reactor.core.publisher.Mono;

/**
 * Makes {@link MintmarkId} work in Spring Data JDBC, R2DBC and MongoDB, and in MyBatis. Hibernate needs no bean for it.
 *
 * <p>The callbacks have no order, so they run last: auditing takes an entity that has no ID for a new one.
 */
@AutoConfiguration
public final class MintmarkPersistenceAutoConfiguration {
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(RelationalMappingContext.class)
    static class Relational {
        @Bean
        SpringDataFiller mintmarkRelationalFiller(
                ObjectProvider<RelationalMappingContext> contexts, ObjectProvider<IdSource> ids) {
            return new SpringDataFiller(contexts, new IdSourceBean(ids));
        }

        @Bean
        BeforeConvertCallback<Object> mintmarkJdbcCallback(
                @Qualifier("mintmarkRelationalFiller") SpringDataFiller filler) {
            return filler::fill;
        }

        @Configuration(proxyBeanMethods = false)
        @ConditionalOnClass(org.springframework.data.r2dbc.mapping.event.BeforeConvertCallback.class)
        static class R2dbc {
            @Bean
            org.springframework.data.r2dbc.mapping.event.BeforeConvertCallback<Object> mintmarkR2dbcCallback(
                    @Qualifier("mintmarkRelationalFiller") SpringDataFiller filler) {
                return (entity, table) -> Mono.fromFuture(() -> filler.fillAsync(entity));
            }
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MongoMappingContext.class)
    static class Mongo {
        @Bean
        SpringDataFiller mintmarkMongoFiller(
                ObjectProvider<MongoMappingContext> contexts, ObjectProvider<IdSource> ids) {
            return new SpringDataFiller(contexts, new IdSourceBean(ids));
        }

        @Bean
        org.springframework.data.mongodb.core.mapping.event.BeforeConvertCallback<Object> mintmarkMongoCallback(
                @Qualifier("mintmarkMongoFiller") SpringDataFiller filler) {
            return (entity, collection) -> filler.fill(entity);
        }

        @Configuration(proxyBeanMethods = false)
        @ConditionalOnClass({MongoMappingContext.class, Mono.class})
        static class Reactive {
            @Bean
            ReactiveBeforeConvertCallback<Object> mintmarkReactiveMongoCallback(
                    @Qualifier("mintmarkMongoFiller") SpringDataFiller filler) {
                return (entity, collection) -> Mono.fromFuture(() -> filler.fillAsync(entity));
            }
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(SqlSessionFactory.class)
    @ImportRuntimeHints(MyBatisInstaller.Hints.class)
    static class MyBatis {
        @Bean
        static MyBatisInstaller mintmarkMyBatisInstaller(ObjectProvider<IdSource> ids) {
            return new MyBatisInstaller(new IdSourceBean(ids));
        }
    }
}
