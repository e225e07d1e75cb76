/** Turns grants and the clock into IDs. */
@NullMarked
package io.mintmark.internal.mint;

import org.jspecify.annotations.NullMarked;
