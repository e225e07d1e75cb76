package io.mintmark.spring;

import io.mintmark.IdSource;
import io.mintmark.Layout;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.availability.ApplicationAvailabilityAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Provides an {@link IdSource}, unless the application has its own. */
@AutoConfiguration(before = ApplicationAvailabilityAutoConfiguration.class)
@ConditionalOnMintmarkEnabled
@ConditionalOnMissingBean(IdSource.class)
@EnableConfigurationProperties(MintmarkProperties.class)
public final class MintmarkAutoConfiguration {
    @Bean
    ManagedIds mintmarkIds(MintmarkProperties properties, ConfigurableApplicationContext context) {
        return new ManagedIds(new Sources(properties, context.getBeanFactory(), context::publishEvent), context);
    }

    @Bean
    @ConditionalOnMissingBean
    Layout mintmarkLayout(MintmarkProperties properties) {
        return properties.parsedLayout();
    }

    @Bean
    @ConditionalOnMissingBean(ApplicationAvailability.class)
    Readiness applicationAvailability(ObjectProvider<ManagedIds> ids) {
        return new Readiness(ids);
    }
}
