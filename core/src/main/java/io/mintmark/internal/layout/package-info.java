/** Reads the text of a layout. */
@NullMarked
package io.mintmark.internal.layout;

import org.jspecify.annotations.NullMarked;
