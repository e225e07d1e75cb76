/** A box's metrics for Micrometer. */
@NullMarked
package io.mintmark.micrometer;

import org.jspecify.annotations.NullMarked;
