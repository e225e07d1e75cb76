/** The command line. */
@NullMarked
package io.mintmark.cli;

import org.jspecify.annotations.NullMarked;
