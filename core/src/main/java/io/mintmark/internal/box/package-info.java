/** One running box: its parts, wired together, and its two threads. */
@NullMarked
package io.mintmark.internal.box;

import org.jspecify.annotations.NullMarked;
