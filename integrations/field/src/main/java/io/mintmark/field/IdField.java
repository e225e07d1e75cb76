package io.mintmark.field;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which fields get an ID, when, and in what form. An integration only reads and writes the field. */
public final class IdField {
    private final Class<?> type;

    /** Fails if a field of this type cannot hold an ID. */
    public IdField(Class<?> owner, String name, Class<?> type) {
        if (type != Long.class && type != long.class && type != String.class) {
            throw cannotFill(
                    owner, name, "its type is " + type.getSimpleName() + ". Make it a Long, a long or a String");
        }
        this.type = type;
    }

    /** Whether the caller left the field unset. */
    public boolean isEmpty(@Nullable Object value) {
        return value == null || value.equals(type == long.class ? 0L : "");
    }

    /** The value to store: the caller's, or else a new ID. */
    public Object fill(@Nullable Object value, LongSupplier ids) {
        if (value != null && !isEmpty(value)) {
            return value;
        }
        long id = ids.getAsLong();
        return type == String.class ? Long.toString(id) : id;
    }

    /** The properties of the class and its ancestors that have the annotation, on the field or on a method. */
    public static Set<String> namesIn(Class<?> owner) {
        Set<String> names = new LinkedHashSet<>();
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            Stream.<Member>concat(Stream.of(type.getDeclaredFields()), Stream.of(type.getDeclaredMethods()))
                    .filter(IdField::isMarked)
                    .forEach(member -> names.add(nameOf(member)));
        }
        return names;
    }

    public static boolean isMarked(Member member) {
        return Stream.of(((AnnotatedElement) member).getAnnotations())
                .anyMatch(annotation -> annotation.annotationType().isAnnotationPresent(MarksIdField.class));
    }

    /** The name of the property that a field, a getter or a setter stands for. */
    public static String nameOf(Member member) {
        String name = member.getName();
        return member instanceof Method && name.matches("[gs]et\\p{Lu}.*")
                ? Character.toLowerCase(name.charAt(3)) + name.substring(4)
                : name;
    }

    public static IllegalStateException cannotFill(Class<?> owner, String name, String causeAndRemedy) {
        return new IllegalStateException(
                "@MintmarkId cannot fill " + owner.getName() + "." + name + ": " + causeAndRemedy + ".");
    }
}
