/** What a registry is kept in. A store knows nothing of leases: it swaps text under keys. */
@NullMarked
package io.mintmark.store;

import org.jspecify.annotations.NullMarked;
