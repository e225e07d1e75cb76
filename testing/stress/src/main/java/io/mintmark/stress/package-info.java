/** Races threads on the mint with jcstress. */
@NullMarked
package io.mintmark.stress;

import org.jspecify.annotations.NullMarked;
