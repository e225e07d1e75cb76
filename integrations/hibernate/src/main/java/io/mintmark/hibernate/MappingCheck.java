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
import org.hibernate.service.spi.SessionFactoryServiceRegistry;

/**
 * Stops the start if there is no source of IDs, or if Hibernate would ignore a {@link MintmarkId}. It is public for
 * Hibernate, which finds it as a service.
 */
public final class MappingCheck implements Integrator {
    private enum Place {
        ENTITY,
        EMBEDDED,
        /** Hibernate runs no generator here, or cannot store its value. */
        OUT_OF_REACH
    }

    @Override
    public void integrate(Metadata metadata, BootstrapContext context, SessionFactoryImplementor factory) {
        int marked = 0;
        for (PersistentClass entity : metadata.getEntityBindings()) {
            if (entity.hasPojoRepresentation()) {
                marked += check(entity.getMappedClass(), propertiesOf(entity), Place.ENTITY);
            }
        }
        if (marked > 0) {
            IdSourceLookup.find(factory);
        }
    }

    @Override
    public void disintegrate(SessionFactoryImplementor factory, SessionFactoryServiceRegistry services) {}

    private static List<Property> propertiesOf(PersistentClass entity) {
        List<Property> properties = inserted(entity.getPropertyClosure());
        if (entity.hasIdentifierProperty()) {
            properties.add(entity.getIdentifierProperty());
        } else if (entity.getIdentifierMapper() != null) {
            properties.addAll(entity.getIdentifierMapper().getProperties());
        } else if (entity.getIdentifier() instanceof Component key) {
            properties.addAll(key.getProperties());
        }
        return properties;
    }

    /** Returns how many fields have the annotation, in this class and in those that it embeds. */
    private static int check(Class<?> owner, List<Property> properties, Place place) {
        Set<String> names = IdField.namesIn(owner);
        for (String name : names) {
            if (place == Place.OUT_OF_REACH) {
                throw IdField.cannotFill(
                        owner,
                        name,
                        "Hibernate generates no values in an element collection, a nested embeddable, or a record"
                                + " that is no key. Move the field to the entity");
            }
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
            if (property.getValue() instanceof Component part) {
                marked += check(part, placeOf(part, place));
            } else if (property.getValue() instanceof Collection many && many.getElement() instanceof Component part) {
                marked += check(part, Place.OUT_OF_REACH);
            }
        }
        return marked;
    }

    private static int check(Component part, Place place) {
        return part.isDynamic() ? 0 : check(part.getComponentClass(), inserted(part.getProperties()), place);
    }

    private static Place placeOf(Component part, Place parent) {
        boolean reached = parent == Place.ENTITY
                && (part.isDynamic()
                        || part.isKey()
                        || !part.getComponentClass().isRecord());
        return reached ? Place.EMBEDDED : Place.OUT_OF_REACH;
    }

    private static List<Property> inserted(List<Property> all) {
        List<Property> properties = new ArrayList<>(all);
        properties.removeIf(each -> each.isSynthetic()
                || (each.getValue() instanceof BasicValue column && !column.hasAnyInsertableColumns()));
        return properties;
    }
}
