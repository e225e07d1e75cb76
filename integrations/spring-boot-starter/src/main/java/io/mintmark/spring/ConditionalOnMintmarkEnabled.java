package io.mintmark.spring;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;

/** Holds unless {@code mintmark.enabled=false} turns the starter off. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@ConditionalOnProperty(name = "mintmark.enabled", matchIfMissing = true)
@interface ConditionalOnMintmarkEnabled {}
