/** The store for the Kubernetes API. */
@NullMarked
package io.mintmark.kubernetes;

import org.jspecify.annotations.NullMarked;
