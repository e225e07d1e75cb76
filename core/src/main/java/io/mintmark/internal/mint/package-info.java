/** Turns grants and the clock into IDs. */
@NullMarked
package io.mintmark.mint;

import org.jspecify.annotations.NullMarked;
