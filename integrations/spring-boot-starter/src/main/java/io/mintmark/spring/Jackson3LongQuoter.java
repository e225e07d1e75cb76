package io.mintmark.spring;

import java.util.Arrays;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.util.JsonGeneratorDelegate;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.jsontype.TypeSerializer;

/** {@link Jackson2LongQuoter} for Jackson 3, which shares no class with Jackson 2. */
final class Jackson3LongQuoter extends ValueSerializer<Object> {
    @Override
    public void serialize(Object value, JsonGenerator json, SerializationContext context) {
        context.writeValue(new QuotingGenerator(json), value);
    }

    @Override
    public @Nullable ValueSerializer<?> createContextual(
            SerializationContext context, @Nullable BeanProperty property) {
        return property != null && ignoresFormat(property.getType())
                ? new Quoting(context.findPrimaryPropertySerializer(property.getType(), property))
                : null;
    }

    private static boolean ignoresFormat(JavaType outer) {
        return Stream.iterate(outer, type -> type != null, JavaType::getContentType)
                .anyMatch(type -> type.hasRawClass(long[].class) || type.hasRawClass(OptionalLong.class));
    }

    private static final class Quoting extends ValueSerializer<Object> {
        private final ValueSerializer<Object> usual;

        Quoting(ValueSerializer<Object> usual) {
            this.usual = usual;
        }

        @Override
        public void serialize(Object value, JsonGenerator json, SerializationContext context) {
            usual.serialize(value, new QuotingGenerator(json), context);
        }

        @Override
        public void serializeWithType(
                Object value, JsonGenerator json, SerializationContext context, TypeSerializer types) {
            usual.serializeWithType(value, new QuotingGenerator(json), context, types);
        }

        @Override
        public boolean isEmpty(SerializationContext context, Object value) {
            return usual.isEmpty(context, value);
        }
    }

    private static final class QuotingGenerator extends JsonGeneratorDelegate {
        QuotingGenerator(JsonGenerator json) {
            super(json, false);
        }

        @Override
        public JsonGenerator writeNumber(long id) {
            return writeString(Long.toString(id));
        }

        @Override
        public JsonGenerator writeArray(long[] ids, int offset, int length) {
            writeStartArray(ids, length);
            Arrays.stream(ids, offset, offset + length).forEach(this::writeNumber);
            return writeEndArray();
        }
    }
}
