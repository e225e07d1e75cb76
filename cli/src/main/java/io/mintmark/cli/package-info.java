/** The command line. */
@NullMarked
package io.mintmark.server.cli;

import org.jspecify.annotations.NullMarked;
