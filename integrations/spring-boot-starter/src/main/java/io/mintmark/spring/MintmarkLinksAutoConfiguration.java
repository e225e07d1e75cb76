package io.mintmark.spring;

import io.micrometer.core.instrument.binder.MeterBinder;
import io.mintmark.IdSource;
import io.mintmark.micrometer.MintmarkMetrics;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Links the {@link IdSource} to Micrometer and Actuator, and {@link IdAsString} to springdoc, if they are present. */
@AutoConfiguration(after = MintmarkAutoConfiguration.class)
public final class MintmarkLinksAutoConfiguration {
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    @ConditionalOnBean(ManagedIds.class)
    static class Micrometer {
        /** The bean is asked for late, since its database may itself wait for the meter registry. */
        @Bean
        MeterBinder mintmarkMetrics(ObjectProvider<ManagedIds> ids, MintmarkProperties properties) {
            return properties.isRemote() ? registry -> {} : new MintmarkMetrics(() -> ManagedIds.boxOf(ids));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
    @ConditionalOnBean(ManagedIds.class)
    static class Boot3Health {
        @Bean
        org.springframework.boot.actuate.health.HealthIndicator mintmarkHealthIndicator(
                ObjectProvider<ManagedIds> ids) {
            return () -> {
                HealthReport report = HealthReport.of(ids.getIfAvailable());
                return org.springframework.boot.actuate.health.Health.status(report.status())
                        .withDetails(report.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    @ConditionalOnBean(ManagedIds.class)
    static class Boot4Health {
        @Bean
        org.springframework.boot.health.contributor.HealthIndicator mintmarkHealthIndicator(
                ObjectProvider<ManagedIds> ids) {
            return () -> {
                HealthReport report = HealthReport.of(ids.getIfAvailable());
                return org.springframework.boot.health.contributor.Health.status(report.status())
                        .withDetails(report.details())
                        .build();
            };
        }
    }

    /** This stays when the starter is off, because Jackson then still writes strings. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springdoc.core.customizers.PropertyCustomizer")
    static class Springdoc {
        @Bean
        StringIdSchemas mintmarkStringIdSchemas() {
            return new StringIdSchemas();
        }
    }
}
