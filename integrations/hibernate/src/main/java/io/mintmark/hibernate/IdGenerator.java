package io.mintmark.hibernate;

import io.mintmark.IdSource;
import io.mintmark.field.IdField;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.EnumSet;
import java.util.Objects;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.AnnotationBasedGenerator;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.EventTypeSets;
import org.hibernate.generator.GeneratorCreationContext;
import org.jspecify.annotations.Nullable;

/** The generator behind {@link MintmarkId}. It is public for Hibernate, which creates it. */
public final class IdGenerator implements BeforeExecutionGenerator, AnnotationBasedGenerator<Annotation> {
    private static final long serialVersionUID = 1;

    private transient @Nullable IdField field;
    // Looked up at the first insert, because Quarkus creates generators before any bean may exist.
    private transient volatile @Nullable IdSource ids;

    @Override
    public void initialize(Annotation annotation, Member member, GeneratorCreationContext context) {
        Type declared = member instanceof Field f ? f.getGenericType() : ((Method) member).getGenericReturnType();
        // Hibernate has resolved the K of a generic superclass.
        Class<?> type = declared instanceof Class<?> plain
                ? plain
                : context.getProperty().getType().getReturnedClass();
        field = new IdField(member.getDeclaringClass(), IdField.nameOf(member), type);
    }

    @Override
    public Object generate(
            SharedSessionContractImplementor session, Object entity, @Nullable Object current, EventType event) {
        IdSource source = ids;
        if (source == null) {
            source = IdSourceLookup.find(session.getFactory());
            ids = source;
        }
        return Objects.requireNonNull(field).fill(current, source::nextId);
    }

    @Override
    public boolean allowAssignedIdentifiers() {
        return true;
    }

    /** Hibernate 7 asks this. Without it, an update would silently leave out a column that the caller changed. */
    public boolean allowMutation() {
        return true;
    }

    @Override
    public EnumSet<EventType> getEventTypes() {
        return EventTypeSets.INSERT_ONLY;
    }
}
