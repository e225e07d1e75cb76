/** The store for one machine: a folder on a local disk. */
@NullMarked
package io.mintmark.internal.file;

import org.jspecify.annotations.NullMarked;
