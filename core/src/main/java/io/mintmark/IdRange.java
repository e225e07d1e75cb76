package io.mintmark;

/** The IDs of a time span: those with {@code id >= fromId && id < toId}. */
public record IdRange(long fromId, long toId) {}
