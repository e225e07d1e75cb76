/** A Quarkus application as a user writes it. */
@NullMarked
package io.mintmark.quarkus;

import org.jspecify.annotations.NullMarked;
