/** The store for PostgreSQL, MySQL and MariaDB. */
@NullMarked
package io.mintmark.jdbc;

import org.jspecify.annotations.NullMarked;
