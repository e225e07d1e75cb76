/** Runs a box behind its listeners, from the start of the process to its end. */
@NullMarked
package io.mintmark.server;

import org.jspecify.annotations.NullMarked;
