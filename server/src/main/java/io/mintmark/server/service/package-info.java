/** The one ID service behind every protocol, and the JSON forms of what it knows. */
@NullMarked
package io.mintmark.server.service;

import org.jspecify.annotations.NullMarked;
