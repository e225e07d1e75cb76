/** The threads of a box: one joins the lease machine to a store, one delivers alarms. */
@NullMarked
package io.mintmark.keeper;

import org.jspecify.annotations.NullMarked;
