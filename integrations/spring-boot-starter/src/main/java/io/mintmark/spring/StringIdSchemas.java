package io.mintmark.spring;

import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.oas.models.media.ArraySchema;
import io.swagger.v3.oas.models.media.MapSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import java.lang.annotation.Annotation;
import java.util.LinkedHashSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.customizers.PropertyCustomizer;
import org.springframework.core.annotation.MergedAnnotations;

/** Makes springdoc's schema say "string" wherever {@link IdAsString} makes Jackson write one. */
final class StringIdSchemas implements PropertyCustomizer {
    @Override
    @SuppressWarnings("rawtypes") // The interface has raw types.
    public @Nullable Schema customize(@Nullable Schema property, AnnotatedType type) {
        Annotation[] annotations = type.getCtxAnnotations();
        boolean isId =
                annotations != null && MergedAnnotations.from(annotations).isPresent(IdAsString.class);
        return isId && property != null ? quote(property, type) : property;
    }

    private static Schema<?> quote(Schema<?> property, AnnotatedType type) {
        if (isInteger(property)) {
            quoteInPlace(property);
        } else if (property.getItems() != null) {
            property.setItems(quotedCopy(property.getItems()));
        } else if (property.getAdditionalProperties() instanceof Schema<?> values) {
            property.setAdditionalProperties(quotedCopy(values));
        } else if (type.getType().getTypeName().contains(OptionalLong.class.getName())) {
            // springdoc describes it as an object with getters.
            return new StringSchema().description(property.getDescription());
        }
        return property;
    }

    /** The property keeps its description and whether it may be null. */
    private static void quoteInPlace(Schema<?> property) {
        Set<String> types = property.getTypes();
        if (types != null) {
            property.setTypes(types.stream()
                    .map(type -> type.equals("integer") ? "string" : type)
                    .collect(Collectors.toCollection(LinkedHashSet::new)));
        }
        property.setType("string");
        property.setFormat(null);
    }

    /** The schema of an element may be shared with properties that are no IDs. */
    private static Schema<?> quotedCopy(Schema<?> element) {
        if (element.getItems() != null) {
            return new ArraySchema().items(quotedCopy(element.getItems()));
        }
        if (element.getAdditionalProperties() instanceof Schema<?> values) {
            return new MapSchema().additionalProperties(quotedCopy(values));
        }
        return isInteger(element) ? new StringSchema() : element;
    }

    /** OpenAPI 3.0 has one type, and 3.1 a set. */
    private static boolean isInteger(Schema<?> schema) {
        return "integer".equals(schema.getType())
                || (schema.getTypes() != null && schema.getTypes().contains("integer"));
    }
}
