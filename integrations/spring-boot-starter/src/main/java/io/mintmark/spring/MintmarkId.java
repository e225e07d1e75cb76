package io.mintmark.spring;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import io.mintmark.field.MarksIdField;
import io.mintmark.hibernate.IdGenerator;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.hibernate.annotations.IdGeneratorType;
import org.hibernate.annotations.ValueGenerationType;

/**
 * Fills a {@code Long}, {@code long} or {@code String} with a new ID before the insert, unless the caller has set it.
 * The field may be a key or any other column, in Hibernate, MyBatis, or Spring Data JDBC, R2DBC or MongoDB. If it cannot
 * be filled, the application does not start. Jackson treats it as {@link IdAsString} does.
 *
 * <pre>{@code @Id @MintmarkId Long id;}</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
@MarksIdField
@IdGeneratorType(IdGenerator.class)
@ValueGenerationType(generatedBy = IdGenerator.class)
@JacksonAnnotationsInside
@IdAsString
public @interface MintmarkId {}
