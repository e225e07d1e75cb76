/** Real servers and boxes on loopback, the faults to put between them, and the contract of a store. */
@NullMarked
package io.mintmark.testkit;

import org.jspecify.annotations.NullMarked;
