/** The options of a box, checked, and the store that they name. */
@NullMarked
package io.mintmark.internal.config;

import org.jspecify.annotations.NullMarked;
