/** Drives two data centres of real boxes through faults, and reports what callers saw. */
@NullMarked
package io.mintmark.fleet;

import org.jspecify.annotations.NullMarked;
