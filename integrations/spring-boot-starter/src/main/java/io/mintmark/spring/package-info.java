/** Mintmark in Spring Boot: the {@code IdSource} bean, and its links to Hibernate, MyBatis-Plus, Jackson and Actuator. */
@NullMarked
package io.mintmark.spring;

import org.jspecify.annotations.NullMarked;
