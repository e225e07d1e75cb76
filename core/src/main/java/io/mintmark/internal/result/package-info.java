/** The fields of the API's results. */
@NullMarked
package io.mintmark.internal.result;

import org.jspecify.annotations.NullMarked;
