/** What an operator does to a registry: create, read, check, repair and move it. */
@NullMarked
package io.mintmark.internal.admin;

import org.jspecify.annotations.NullMarked;
