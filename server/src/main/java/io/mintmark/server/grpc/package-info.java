/** The gRPC adapter. */
@NullMarked
package io.mintmark.server.grpc;

import org.jspecify.annotations.NullMarked;
