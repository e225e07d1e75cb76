/** The rule behind {@code @MintmarkId}. It is for Mintmark's own modules, and may change in any release. */
@NullMarked
package io.mintmark.field;

import org.jspecify.annotations.NullMarked;
