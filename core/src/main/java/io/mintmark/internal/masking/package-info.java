/** Keeps passwords out of messages and logs. */
@NullMarked
package io.mintmark.internal.masking;

import org.jspecify.annotations.NullMarked;
