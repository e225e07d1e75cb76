/** The only place where the time is read. */
@NullMarked
package io.mintmark.internal.clock;

import org.jspecify.annotations.NullMarked;
