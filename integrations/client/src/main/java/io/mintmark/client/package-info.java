/** Gets IDs from a fleet of boxes. Start at {@link io.mintmark.client.MintmarkClient}. */
@NullMarked
package io.mintmark.client;

import org.jspecify.annotations.NullMarked;
