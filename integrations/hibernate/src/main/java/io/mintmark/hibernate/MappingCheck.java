package io.mintmark.hibernate;

import io.mintmark.field.IdField;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.mapping.BasicValue;
import org.hibernate.mapping.Collection;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.hibernate.mapping.Value;
import org.hibernate.service.spi.SessionFactoryServiceRegistry;

/**
 * Stops the start if there is no source of IDs, or if Hibernate would ignore a {@link MintmarkId}. It is public for
 * Hibernate, which finds it as a service.
 */
public final class MappingCheck implements Integrator {
    @Override
    public void integrate(Metadata metadata, BootstrapContext context, SessionFactoryImplementor factory) {
        int marked = 0;
        for (PersistentClass entity : metadata.getEntityBindings()) {
            if (entity.hasPojoRepresentation()) {
                marked += check(entity.getMappedClass(), propertiesOf(entity));
            }
        }
        // While Boot 4 builds for AOT, Spring Data makes a factory that has no beans and never inserts.
        String dialect = factory.getJdbcServices().getDialect().getClass().getSimpleName();
        if (marked > 0 && !dialect.equals("SpringDataJpaAotDialect")) {
            IdSourceLookup.find(factory);
        }
    }

    @Override
    public void disintegrate(SessionFactoryImplementor factory, SessionFactoryServiceRegistry services) {}

    /** The properties that Hibernate inserts, the key among them. */
    private static List<Property> propertiesOf(PersistentClass entity) {
        List<Property> properties = new ArrayList<>(entity.getPropertyClosure());
        properties.removeIf(each -> each.isSynthetic()
                || (each.getValue() instanceof BasicValue column && !column.hasAnyInsertableColumns()));
        if (entity.hasIdentifierProperty()) {
            properties.add(entity.getIdentifierProperty());
        } else if (entity.getIdentifierMapper() != null) {
            properties.addAll(entity.getIdentifierMapper().getProperties());
        } else if (entity.getIdentifier() instanceof Component key) {
            properties.addAll(key.getProperties());
        }
        return properties;
    }

    /** Returns how many fields have the annotation, in this class and in its embedded key. */
    private static int check(Class<?> owner, List<Property> properties) {
        Set<String> names = IdField.namesIn(owner);
        for (String name : names) {
            if (properties.stream()
                    .noneMatch(each -> each.getName().equals(name)
                            && IdField.isMarked(each.getGetter(owner).getMember()))) {
                throw IdField.cannotFill(
                        owner,
                        name,
                        "Hibernate does not insert it from there. Make it an insertable column, and put the"
                                + " annotation where @Id is: both on fields, or both on getters");
            }
        }
        int marked = names.size();
        for (Property property : properties) {
            if (property.getValue() instanceof Component key && key.isKey() && !key.isDynamic()) {
                marked += check(key.getComponentClass(), key.getProperties());
                key.getProperties().forEach(part -> refuseEmbedded(part.getValue()));
            } else {
                refuseEmbedded(property.getValue());
            }
        }
        return marked;
    }

    /** Hibernate runs no generator in a collection, and Hibernate 7 stops updating an embeddable that has one. */
    private static void refuseEmbedded(Value value) {
        if (value instanceof Collection collection) {
            refuseEmbedded(collection.getElement());
        } else if (value instanceof Component embedded && !embedded.isDynamic()) {
            Set<String> names = IdField.namesIn(embedded.getComponentClass());
            if (!names.isEmpty()) {
                throw IdField.cannotFill(
                        embedded.getComponentClass(),
                        names.iterator().next(),
                        "it is in an embeddable that is not the @EmbeddedId. Move the field to the entity");
            }
            embedded.getProperties().forEach(part -> refuseEmbedded(part.getValue()));
        }
    }
}
