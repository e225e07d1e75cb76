/** The application whose inserts the benchmarks time. */
@NullMarked
package io.mintmark.inserts;

import org.jspecify.annotations.NullMarked;
