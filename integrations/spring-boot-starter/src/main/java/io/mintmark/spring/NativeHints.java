package io.mintmark.spring;

import io.mintmark.store.StoreProvider;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotContribution;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Tells a native image what the starter and the library reach by reflection. */
final class NativeHints implements BeanFactoryInitializationAotProcessor {
    private static final List<String> TYPES_WITH_READ_FIELDS = List.of(
            // MyBatisPlusInternals
            "com.baomidou.mybatisplus.core.toolkit.IdWorker",
            "com.baomidou.mybatisplus.core.toolkit.Sequence",
            "com.baomidou.mybatisplus.core.incrementer.DefaultIdentifierGenerator",
            // PrivatePools looks for these two, and Hikari copies its settings field by field.
            "com.zaxxer.hikari.HikariDataSource",
            "com.zaxxer.hikari.util.Credentials",
            // RouterFinder looks into these, which often hide behind a bean of the type DataSource.
            "org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy",
            "org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy");

    private static final List<String> CREATED_TYPES =
            List.of("io.mintmark.spring.Jackson2LongQuoter", "io.mintmark.spring.Jackson3LongQuoter");

    @Override
    public BeanFactoryInitializationAotContribution processAheadOfTime(ConfigurableListableBeanFactory beans) {
        return (generation, code) -> register(generation.getRuntimeHints(), beans);
    }

    static void register(RuntimeHints hints, ConfigurableListableBeanFactory beans) {
        ReflectionHints reflection = hints.reflection();
        ClassLoader loader = beans.getBeanClassLoader();

        present(TYPES_WITH_READ_FIELDS, loader).forEach(type -> registerFields(reflection, type));
        for (String name : beans.getBeanNamesForType(DataSource.class, true, false)) {
            registerFields(reflection, beans.getType(name, false));
        }

        hints.resources().registerPattern("META-INF/services/" + StoreProvider.class.getName());
        Stream<Class<?>> stores =
                ServiceLoader.load(StoreProvider.class, loader).stream().map(ServiceLoader.Provider::type);
        Stream.concat(stores, present(CREATED_TYPES, loader))
                .forEach(type -> reflection.registerType(type, MemberCategory.INVOKE_DECLARED_CONSTRUCTORS));
    }

    private static void registerFields(ReflectionHints reflection, @Nullable Class<?> type) {
        if (type != null) {
            reflection.registerType(type);
            ReflectionUtils.doWithFields(type, reflection::registerField);
        }
    }

    private static Stream<Class<?>> present(List<String> names, @Nullable ClassLoader loader) {
        return names.stream()
                .filter(name -> ClassUtils.isPresent(name, loader))
                .map(name -> ClassUtils.resolveClassName(name, loader));
    }
}
