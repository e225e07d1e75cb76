package io.mintmark.spring;

import io.mintmark.field.IdField;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ReflectionUtils;

/** Fills the marked fields in the parameters of an insert, and in the objects that they hold, before its SQL is built. */
@Intercepts(
        @Signature(
                type = Executor.class,
                method = "update",
                args = {MappedStatement.class, Object.class}))
final class MyBatisFiller implements Interceptor {
    /** A class's marked fields, and those of its other fields that can lead to more. */
    private record Plan(Map<Field, IdField> marked, List<Field> followed) {}

    private final IdSourceBean ids;
    private final Map<Class<?>, Plan> plans = new ConcurrentHashMap<>();

    MyBatisFiller(IdSourceBean ids) {
        this.ids = ids;
    }

    @Override
    public Object intercept(Invocation call) throws Throwable {
        if (((MappedStatement) call.getArgs()[0]).getSqlCommandType() == SqlCommandType.INSERT) {
            fill(call.getArgs()[1], Collections.newSetFromMap(new IdentityHashMap<>()));
        }
        return call.proceed();
    }

    /** Fails if a parameter of this type has a marked field that could not be filled. */
    void check(ResolvableType parameter) {
        for (Class<?> type : markedClassesIn(parameter)) {
            // An abstract class may leave the type of a generic key to its subclasses.
            if (!Modifier.isAbstract(type.getModifiers())) {
                plans.computeIfAbsent(type, MyBatisFiller::plan);
            }
            ids.require();
        }
    }

    private void fill(@Nullable Object value, Set<Object> seen) throws IllegalAccessException {
        if (value == null || !seen.add(value)) {
            return;
        }
        for (Object element : elementsOf(value)) {
            fill(element, seen);
        }
        Plan plan = plans.computeIfAbsent(value.getClass(), MyBatisFiller::plan);
        for (Map.Entry<Field, IdField> marked : plan.marked().entrySet()) {
            Field field = marked.getKey();
            field.set(
                    value,
                    marked.getValue().fill(field.get(value), () -> ids.require().nextId()));
        }
        for (Field field : plan.followed()) {
            fill(field.get(value), seen);
        }
    }

    private static Collection<?> elementsOf(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.values();
        }
        if (value instanceof Object[] array) {
            return Arrays.asList(array);
        }
        return value instanceof Collection<?> collection ? collection : List.of();
    }

    private static Plan plan(Class<?> type) {
        Map<Field, IdField> marked = new LinkedHashMap<>();
        for (String name : IdField.namesIn(type)) {
            Field field = ReflectionUtils.findField(type, name);
            if (field == null || type.isRecord() || Modifier.isStatic(field.getModifiers())) {
                throw IdField.cannotFill(
                        type,
                        name,
                        "MyBatis cannot hand back a copy, so it needs a field that can be set. Use a class with such"
                                + " a field, or use @IdAsString and pass IdSource.nextId() to the constructor");
            }
            ReflectionUtils.makeAccessible(field);
            marked.put(
                    field,
                    new IdField(type, name, ResolvableType.forField(field, type).toClass()));
        }
        List<Field> followed = new ArrayList<>();
        for (Field field : fieldsOf(type)) {
            ResolvableType held = ResolvableType.forField(field, type);
            // A wrapper, such as the statements of MyBatis Dynamic SQL, holds its row in a field of type T.
            boolean generic = held.resolve() == null || held.hasUnresolvableGenerics();
            if ((generic || !markedClassesIn(held).isEmpty()) && field.trySetAccessible()) {
                followed.add(field);
            }
        }
        return new Plan(marked, followed);
    }

    private static List<Class<?>> markedClassesIn(ResolvableType type) {
        Set<Class<?>> classes = new HashSet<>();
        collect(type, classes);
        return classes.stream().filter(each -> !IdField.namesIn(each).isEmpty()).toList();
    }

    /** Collects every class that a value of this type can hold, as far as the declarations tell. */
    private static void collect(ResolvableType type, Set<Class<?>> classes) {
        if (type.getType() instanceof ParameterizedType) {
            Stream.of(type.getGenerics()).forEach(argument -> collect(argument, classes));
        }
        Class<?> raw = type.toClass();
        if (type.isArray()) {
            collect(type.getComponentType(), classes);
        } else if (!isPlatform(raw) && classes.add(raw)) {
            fieldsOf(raw).forEach(field -> collect(ResolvableType.forField(field, raw), classes));
        }
    }

    private static List<Field> fieldsOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        ReflectionUtils.doWithFields(
                type,
                fields::add,
                field -> !isPlatform(field.getDeclaringClass())
                        && !field.isSynthetic()
                        && !Modifier.isStatic(field.getModifiers())
                        && !Modifier.isTransient(field.getModifiers()));
        return fields;
    }

    private static boolean isPlatform(Class<?> type) {
        return type.getClassLoader() == null;
    }
}
