/** The adapter for the Redis protocol. */
@NullMarked
package io.mintmark.server.resp;

import org.jspecify.annotations.NullMarked;
