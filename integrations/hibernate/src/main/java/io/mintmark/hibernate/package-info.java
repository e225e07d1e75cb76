/** Mintmark in Hibernate. An application uses only {@link io.mintmark.hibernate.MintmarkId}. */
@NullMarked
package io.mintmark.hibernate;

import org.jspecify.annotations.NullMarked;
