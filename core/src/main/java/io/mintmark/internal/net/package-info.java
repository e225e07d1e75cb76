/** Network support that Mintmark's own stores share. It is not API, and may change in any release. */
@NullMarked
package io.mintmark.internal.net;

import org.jspecify.annotations.NullMarked;
