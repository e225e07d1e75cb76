package io.mintmark.server.service;

/** What a box takes from its callers, on every protocol. */
public final class Limits {
    public static final int COUNT = 10_000;

    /** The IDs of all batches that wait for the mint: 48 MB, and a second and a half of one lane. */
    static final int WAITING_IDS = 6_000_000;

    static final int WAITING_BATCHES = 10_000;

    public static final int CONNECTIONS = 10_000;
    public static final int LINE_BYTES = 4096;
    public static final int HEADER_BYTES = 16_384;
    public static final int BODY_BYTES = 16_384;
    public static final int REQUEST_BYTES = 65_536;
    public static final int ARGUMENTS = 32;
    public static final int ARGUMENT_BYTES = 1024;
    public static final int CALLS_PER_GRPC_CONNECTION = 128;

    /** All connections together may hold one of this many shares of the heap. */
    public static final int HEAP_SHARES = 2;

    public static final int ARRIVAL_SECONDS = 10;
    public static final int IDLE_SECONDS = 900;

    private Limits() {}
}
