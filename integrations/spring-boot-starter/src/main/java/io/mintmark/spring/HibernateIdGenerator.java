package io.mintmark.spring;

import io.mintmark.IdSource;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.EnumSet;
import org.hibernate.MappingException;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.AnnotationBasedGenerator;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.EventTypeSets;
import org.hibernate.generator.GeneratorCreationContext;
import org.hibernate.resource.beans.spi.ManagedBeanRegistry;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Autowired;

/** The generator behind {@link MintmarkId}. It is public for Hibernate, which creates it. */
public final class HibernateIdGenerator implements BeforeExecutionGenerator, AnnotationBasedGenerator<MintmarkId> {
    private static final long serialVersionUID = 1;

    private transient @Nullable IdSource ids;

    /** Every Hibernate has Spring create a bean that it is asked for; only the later ones do that for a generator. */
    static final class Injected {
        @Autowired
        @Nullable
        IdSource ids;
    }

    @Override
    public void initialize(MintmarkId annotation, Member member, GeneratorCreationContext context) {
        Class<?> type = member instanceof Field field ? field.getType() : ((Method) member).getReturnType();
        if (type != Long.class && type != long.class) {
            throw new MappingException("@MintmarkId needs a Long or a long, and "
                    + member.getDeclaringClass().getName() + "." + member.getName() + " has the type "
                    + type.getSimpleName());
        }
        ids = context.getServiceRegistry()
                .requireService(ManagedBeanRegistry.class)
                .getBean(Injected.class)
                .getBeanInstance()
                .ids;
    }

    @Override
    public Long generate(
            SharedSessionContractImplementor session, Object entity, @Nullable Object current, EventType event) {
        if (ids == null) {
            throw new IllegalStateException("@MintmarkId found no IdSource bean; build the EntityManagerFactory with "
                    + "Spring Boot's EntityManagerFactoryBuilder, or set hibernate.resource.beans.container");
        }
        return ids.nextId();
    }

    @Override
    public EnumSet<EventType> getEventTypes() {
        return EventTypeSets.INSERT_ONLY;
    }
}
