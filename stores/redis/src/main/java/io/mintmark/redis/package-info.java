/** Keeps registries in Redis or Valkey. */
@NullMarked
package io.mintmark.redis;

import org.jspecify.annotations.NullMarked;
