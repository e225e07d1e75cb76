package io.mintmark.spring;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.ser.ContextualSerializer;
import java.io.IOException;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Jackson 2 ignores the string format for {@code long[]} and {@code OptionalLong}. For a property that holds one of
 * those, this runs Jackson's own serializer and quotes the numbers. It needs no module, so it works in any mapper.
 */
final class Jackson2LongQuoter extends JsonSerializer<Object> implements ContextualSerializer {
    @Override
    public void serialize(Object value, JsonGenerator json, SerializerProvider provider) throws IOException {
        provider.defaultSerializeValue(value, new QuotingGenerator(json));
    }

    /** Null leaves the property to Jackson. */
    @Override
    public @Nullable JsonSerializer<?> createContextual(SerializerProvider provider, @Nullable BeanProperty property)
            throws JsonMappingException {
        return property != null && ignoresFormat(property.getType())
                ? new Quoting(provider.findPrimaryPropertySerializer(property.getType(), property))
                : null;
    }

    private static boolean ignoresFormat(@Nullable JavaType type) {
        return type != null
                && (type.hasRawClass(long[].class)
                        || type.hasRawClass(OptionalLong.class)
                        || ignoresFormat(type.getContentType()));
    }

    private static final class Quoting extends JsonSerializer<Object> {
        private final JsonSerializer<Object> usual;

        Quoting(JsonSerializer<Object> usual) {
            this.usual = usual;
        }

        @Override
        public void serialize(Object value, JsonGenerator json, SerializerProvider provider) throws IOException {
            usual.serialize(value, new QuotingGenerator(json), provider);
        }

        @Override
        public void serializeWithType(
                Object value, JsonGenerator json, SerializerProvider provider, TypeSerializer types)
                throws IOException {
            usual.serializeWithType(value, new QuotingGenerator(json), provider, types);
        }

        @Override
        public boolean isEmpty(SerializerProvider provider, Object value) {
            return usual.isEmpty(provider, value);
        }
    }

    private static final class QuotingGenerator extends JsonGeneratorDelegate {
        QuotingGenerator(JsonGenerator json) {
            super(json, false);
        }

        @Override
        public void writeNumber(long id) throws IOException {
            writeString(Long.toString(id));
        }

        @Override
        public void writeArray(long[] ids, int offset, int length) throws IOException {
            writeStartArray(ids, length);
            for (int i = 0; i < length; i++) {
                writeNumber(ids[offset + i]);
            }
            writeEndArray();
        }
    }
}
