/** The HTTP adapter. */
@NullMarked
package io.mintmark.server.http;

import org.jspecify.annotations.NullMarked;
