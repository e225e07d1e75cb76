/** Reads the IDs of files that people export, and finds the repeats among them. */
@NullMarked
package io.mintmark.cli.export;

import org.jspecify.annotations.NullMarked;
