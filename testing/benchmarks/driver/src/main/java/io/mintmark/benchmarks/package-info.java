/** Times Mintmark beside its peers. */
@NullMarked
package io.mintmark.benchmarks;

import org.jspecify.annotations.NullMarked;
