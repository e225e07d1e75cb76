/** The public API. Start at {@link io.mintmark.Mintmark}. */
@NullMarked
package io.mintmark;

import org.jspecify.annotations.NullMarked;
