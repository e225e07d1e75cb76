package io.mintmark.hibernate;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonFormat;
import io.mintmark.field.MarksIdField;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.hibernate.annotations.IdGeneratorType;
import org.hibernate.annotations.ValueGenerationType;

/**
 * Fills a {@code Long}, {@code long} or {@code String} with a new ID before the insert, unless the caller has set it.
 * The field may be a key or any other column. Jackson writes it as a string.
 *
 * <pre>{@code @Id @MintmarkId Long id;}</pre>
 *
 * <p>The IDs come from the {@link io.mintmark.IdSource} in the setting {@link #ID_SOURCE}, or else from the bean of that
 * type. If there is neither, or the field cannot be filled, Hibernate does not start.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
@MarksIdField
@IdGeneratorType(IdGenerator.class)
@ValueGenerationType(generatedBy = IdGenerator.class)
@JacksonAnnotationsInside
@JsonFormat(shape = JsonFormat.Shape.STRING)
public @interface MintmarkId {
    /** The Hibernate setting whose value is the {@link io.mintmark.IdSource} object. */
    String ID_SOURCE = "hibernate.mintmark.id_source";
}
