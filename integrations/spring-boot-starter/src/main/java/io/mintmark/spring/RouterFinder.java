package io.mintmark.spring;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.TargetSource;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.target.AbstractBeanFactoryBasedTargetSource;
import org.springframework.aop.target.LazyInitTargetSource;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.util.ReflectionUtils;

/**
 * Finds a data source that chooses among databases, behind any wrappers. Such classes share no interface, and answer
 * {@code unwrap} for their current target only, so this goes by their names and by what their fields hold.
 */
final class RouterFinder {
    private static final Pattern ROUTER_NAME = Pattern.compile("Routing|Router|Sharding");
    // Spring Cloud's refresh scope has one instance at a time, for all threads.
    private static final Set<String> SHARED_SCOPES = Set.of(BeanDefinition.SCOPE_SINGLETON, "", "refresh");
    // LazyConnectionDataSourceProxy uses it for read-only connections alone, and the store makes none.
    private static final String READ_ONLY_FIELD = "readOnlyDataSource";

    private final ConfigurableListableBeanFactory beans;
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private int databases;

    RouterFinder(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** The class that chooses, or null. */
    @Nullable
    Class<?> find(Object source) {
        if (!seen.add(source)) {
            return null;
        }
        if (source instanceof Advised proxy) {
            Object target = sharedTarget(proxy);
            return target != null ? find(target) : proxy.getTargetSource().getClass();
        }
        for (Class<?> type = source.getClass(); type != null; type = type.getSuperclass()) {
            if (ROUTER_NAME.matcher(type.getSimpleName()).find()) {
                return source.getClass();
            }
        }
        boolean wraps = false;
        for (Field field : readableFields(source)) {
            Object value = ReflectionUtils.getField(field, source);
            if (value instanceof DataSource inner) {
                wraps = true;
                Class<?> router = find(inner);
                if (router != null) {
                    return router;
                }
            } else if (value != null && (declaresSeveral(ResolvableType.forField(field)) || holdsAny(value))) {
                return source.getClass();
            }
            if (databases > 1) {
                return source.getClass();
            }
        }
        if (!wraps) {
            databases++;
        }
        return null;
    }

    /** Null if the proxy's target can differ from one call to the next. */
    private @Nullable Object sharedTarget(Advised proxy) {
        TargetSource targets = proxy.getTargetSource();
        if (targets instanceof AbstractBeanFactoryBasedTargetSource bean) {
            String name = bean.getTargetBeanName();
            boolean shared = targets instanceof LazyInitTargetSource
                    || SHARED_SCOPES.contains(
                            beans.getMergedBeanDefinition(name).getScope());
            return shared ? bean.getBeanFactory().getBean(name) : null;
        }
        return AopProxyUtils.getSingletonTarget(proxy);
    }

    private static List<Field> readableFields(Object source) {
        List<Field> fields = new ArrayList<>();
        ReflectionUtils.doWithFields(
                source.getClass(),
                fields::add,
                field -> !Modifier.isStatic(field.getModifiers())
                        && !field.getName().equals(READ_ONLY_FIELD)
                        && field.trySetAccessible());
        return fields;
    }

    /** A list, one for each thread, or a look-up by key: a map, a cache or a function, even if it is still empty. */
    private static boolean declaresSeveral(ResolvableType type) {
        ResolvableType[] generics = type.getGenerics();
        return Stream.of(
                        type.getComponentType(),
                        type.asCollection().getGeneric(),
                        type.as(ThreadLocal.class).getGeneric(),
                        generics.length > 1 ? generics[generics.length - 1] : ResolvableType.NONE)
                .anyMatch(element -> DataSource.class.isAssignableFrom(element.toClass()));
    }

    private static boolean holdsAny(Object value) {
        Object elements = value instanceof Map<?, ?> map ? map.values() : value;
        // A copy, as a running pool changes its lists meanwhile.
        return elements instanceof Collection<?> all
                && Arrays.stream(all.toArray()).anyMatch(DataSource.class::isInstance);
    }
}
