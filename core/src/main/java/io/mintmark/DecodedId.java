package io.mintmark;

import java.time.Instant;

/**
 * The fields of an ID.
 *
 * @param datacenter the top bit of the node field, which is the data centre in the IDs that Mintmark mints
 * @param node the whole node field, data centre included
 */
public record DecodedId(long id, Instant time, int datacenter, int node, int sequence) {}
