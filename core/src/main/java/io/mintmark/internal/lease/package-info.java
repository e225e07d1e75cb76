/** Obtains grants from the registry. Nothing here blocks or starts a thread, so a simulator can drive it. */
@NullMarked
package io.mintmark.internal.lease;

import org.jspecify.annotations.NullMarked;
