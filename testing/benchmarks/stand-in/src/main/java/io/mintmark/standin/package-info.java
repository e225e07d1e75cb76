/** The Spring Boot peer of the benchmarks. */
@NullMarked
package io.mintmark.standin;

import org.jspecify.annotations.NullMarked;
