package io.mintmark.spring;

import io.mintmark.field.IdField;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.CollectionFactory;
import org.springframework.data.mapping.PersistentEntity;
import org.springframework.data.mapping.PersistentProperty;
import org.springframework.data.mapping.PersistentPropertyAccessor;
import org.springframework.data.mapping.context.MappingContext;
import org.springframework.util.function.SingletonSupplier;

/** Fills the marked fields of a Spring Data entity, and of the entities inside it. An immutable one is copied. */
final class SpringDataFiller implements SmartInitializingSingleton {
    private final Supplier<List<? extends MappingContext<?, ?>>> contexts;
    private final IdSourceBean ids;
    private final Map<PersistentEntity<?, ?>, Map<String, IdField>> fields = new ConcurrentHashMap<>();

    SpringDataFiller(ObjectProvider<? extends MappingContext<?, ?>> contexts, IdSourceBean ids) {
        this.contexts = SingletonSupplier.of(() -> contexts.orderedStream().toList());
        this.ids = ids;
    }

    /** By now the contexts know each repository's entity, and each one that was found by a scan. */
    @Override
    public void afterSingletonsInstantiated() {
        for (MappingContext<?, ?> context : contexts.get()) {
            for (PersistentEntity<?, ?> entity : context.getPersistentEntities()) {
                if (!Modifier.isAbstract(entity.getType().getModifiers())
                        && !fieldsOf(entity).isEmpty()) {
                    ids.require();
                }
            }
        }
    }

    Object fill(Object entity) {
        return new Walk(contextOf(entity), () -> ids.require().nextId()).fill(entity);
    }

    /** Counts the empty fields first, so that no thread waits for an ID. */
    CompletableFuture<Object> fillAsync(Object entity) {
        Walk count = new Walk(contextOf(entity), null);
        count.fill(entity);
        List<CompletableFuture<Long>> asked = Stream.generate(
                        () -> ids.require().nextIdAsync())
                .limit(count.emptyFields)
                .toList();
        return CompletableFuture.allOf(asked.toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> {
                    PrimitiveIterator.OfLong ready =
                            asked.stream().mapToLong(CompletableFuture::join).iterator();
                    return new Walk(count.context, ready::nextLong).fill(entity);
                });
    }

    private @Nullable MappingContext<?, ?> contextOf(Object entity) {
        List<? extends MappingContext<?, ?>> all = contexts.get();
        for (MappingContext<?, ?> context : all) {
            if (context.hasPersistentEntityFor(entity.getClass())) {
                return context;
            }
        }
        if (!all.isEmpty()) {
            return all.get(0);
        }
        IdField.namesIn(entity.getClass()).forEach(name -> {
            throw IdField.cannotFill(
                    entity.getClass(), name, "no MappingContext is a bean. Make the template's one a bean");
        });
        return null;
    }

    private Map<String, IdField> fieldsOf(PersistentEntity<?, ?> entity) {
        // Reading first takes no lock.
        Map<String, IdField> known = fields.get(entity);
        return known != null ? known : fields.computeIfAbsent(entity, SpringDataFiller::findFields);
    }

    private static Map<String, IdField> findFields(PersistentEntity<?, ?> entity) {
        Map<String, IdField> found = new LinkedHashMap<>();
        for (String name : IdField.namesIn(entity.getType())) {
            PersistentProperty<?> property = entity.getPersistentProperty(name);
            if (property == null || !property.isWritable()) {
                throw IdField.cannotFill(
                        entity.getType(),
                        name,
                        "Spring Data does not store it. Remove @Transient or @ReadOnlyProperty");
            }
            if (!canSet(property)) {
                throw IdField.cannotFill(entity.getType(), name, "it is final. Make it a parameter of the constructor");
            }
            found.put(name, new IdField(entity.getType(), name, property.getType()));
        }
        return found;
    }

    private static boolean canSet(PersistentProperty<?> property) {
        return !property.isImmutable()
                || property.getWither() != null
                || property.getOwner().isCreatorArgument(property);
    }

    /** Changes the caller's collection where it can, as a final field may hold it. A set must hash its elements anew. */
    @SuppressWarnings("unchecked") // It gets back its own elements, or their copies.
    private static Collection<?> refill(Collection<?> old, List<?> elements) {
        Collection<Object> target = (Collection<Object>) old;
        try {
            target.clear();
        } catch (UnsupportedOperationException unmodifiable) {
            target = CollectionFactory.createApproximateCollection(old, elements.size());
        }
        target.addAll(elements);
        return target;
    }

    @SuppressWarnings("unchecked") // It gets back its own values, or their copies.
    private static Map<?, ?> refill(Map<?, ?> old, Map<?, ?> entries) {
        try {
            ((Map<Object, Object>) old).putAll(entries);
            return old;
        } catch (UnsupportedOperationException unmodifiable) {
            return entries;
        }
    }

    /** One pass over an entity. Without a supplier of IDs it only counts. */
    private final class Walk {
        private final @Nullable MappingContext<?, ?> context;
        private final @Nullable LongSupplier newIds;
        private int emptyFields;

        Walk(@Nullable MappingContext<?, ?> context, @Nullable LongSupplier newIds) {
            this.context = context;
            this.newIds = newIds;
        }

        Object fill(Object value) {
            int before = emptyFields;
            if (value instanceof Collection<?> elements) {
                List<?> filled = elements.stream().map(this::fillOrNull).toList();
                return newIds == null || emptyFields == before ? value : refill(elements, filled);
            }
            if (value instanceof Map<?, ?> entries) {
                Map<Object, @Nullable Object> filled = new LinkedHashMap<>();
                entries.forEach((key, element) -> filled.put(key, fillOrNull(element)));
                return newIds == null || emptyFields == before ? value : refill(entries, filled);
            }
            if (value instanceof Object[] elements) {
                Arrays.setAll(elements, i -> fillOrNull(elements[i]));
                return value;
            }
            PersistentEntity<?, ?> entity = context == null ? null : context.getPersistentEntity(value.getClass());
            return entity == null ? value : fillEntity(value, entity);
        }

        private @Nullable Object fillOrNull(@Nullable Object value) {
            return value == null ? null : fill(value);
        }

        @SuppressWarnings("ReferenceEquality") // An equal copy is still another object.
        private Object fillEntity(Object bean, PersistentEntity<?, ?> entity) {
            Map<String, IdField> marked = fieldsOf(entity);
            PersistentPropertyAccessor<Object> accessor = entity.getPropertyAccessor(bean);
            Map<PersistentProperty<?>, @Nullable Object> changes = new LinkedHashMap<>();
            for (PersistentProperty<?> property : entity) {
                IdField field = marked.get(property.getName());
                if (field != null && field.isEmpty(accessor.getProperty(property))) {
                    emptyFields++;
                    changes.put(property, newIds == null ? null : field.fill(null, newIds));
                } else if (mayHoldEntities(property)) {
                    Object old = accessor.getProperty(property);
                    Object filled = fillOrNull(old);
                    if (filled != old) {
                        changes.put(property, filled);
                    }
                }
            }
            if (newIds == null || changes.isEmpty()) {
                return bean;
            }
            changes.forEach(accessor::setProperty);
            if (accessor.getBean() != bean) {
                // A copy has only what its constructor takes.
                PersistentPropertyAccessor<Object> original = entity.getPropertyAccessor(bean);
                for (PersistentProperty<?> property : entity) {
                    if (!property.isImmutable() && !entity.isCreatorArgument(property)) {
                        accessor.setProperty(property, changes.getOrDefault(property, original.getProperty(property)));
                    }
                }
            }
            return accessor.getBean();
        }

        private static boolean mayHoldEntities(PersistentProperty<?> property) {
            return property.isWritable()
                    && !property.isAssociation()
                    && (property.isEntity() || property.getActualType() == Object.class);
        }
    }
}
