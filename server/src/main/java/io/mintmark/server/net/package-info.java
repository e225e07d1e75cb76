/** Listeners and connections, whatever the protocol. */
@NullMarked
package io.mintmark.server.net;

import org.jspecify.annotations.NullMarked;
