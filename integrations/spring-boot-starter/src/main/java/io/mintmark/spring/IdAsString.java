package io.mintmark.spring;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonFormat;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Has Jackson write an ID as a string, because JavaScript rounds numbers of that size. It also covers the IDs in an
 * array, a collection, a map or an {@code Optional}. Jackson reads a string or a number. This is for foreign keys and
 * DTOs: it generates nothing.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
// Not PARAMETER: Kotlin would put it on the constructor's parameter alone, where Jackson may not look.
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@JacksonAnnotationsInside
@JsonFormat(shape = JsonFormat.Shape.STRING)
@com.fasterxml.jackson.databind.annotation.JsonSerialize(using = Jackson2LongQuoter.class)
@tools.jackson.databind.annotation.JsonSerialize(using = Jackson3LongQuoter.class)
public @interface IdAsString {}
