/** The store for {@code etcd://} URLs, over etcd's JSON API. */
@NullMarked
package io.mintmark.etcd;

import org.jspecify.annotations.NullMarked;
