/** The store for ZooKeeper. */
@NullMarked
package io.mintmark.zookeeper;

import org.jspecify.annotations.NullMarked;
