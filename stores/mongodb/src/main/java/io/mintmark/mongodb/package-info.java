/** Keeps registries in MongoDB. */
@NullMarked
package io.mintmark.mongodb;

import org.jspecify.annotations.NullMarked;
