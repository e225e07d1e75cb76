package io.mintmark.spring;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.hibernate.annotations.IdGeneratorType;

/**
 * Marks an entity's {@code Long} or {@code long} id. Hibernate assigns it before the insert, and Jackson treats it as
 * {@link IdAsString} does.
 *
 * <pre>{@code @Id @MintmarkId Long id;}</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
@IdGeneratorType(HibernateIdGenerator.class)
@JacksonAnnotationsInside
@IdAsString
public @interface MintmarkId {}
