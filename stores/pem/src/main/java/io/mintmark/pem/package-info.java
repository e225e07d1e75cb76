/** Reads certificates and keys from PEM files. */
@NullMarked
package io.mintmark.pem;

import org.jspecify.annotations.NullMarked;
