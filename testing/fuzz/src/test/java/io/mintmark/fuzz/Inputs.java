package io.mintmark.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Reads a fuzzer's bytes as text, so that examples and findings can be read by people. */
final class Inputs {
    private Inputs() {}

    /** The first parts end at a {@code |}, and the last is the rest. Missing ones are empty. */
    static String[] parts(byte[] input, int count) {
        String[] parts = Arrays.copyOf(new String(input, UTF_8).split("\\|", count), count);
        Arrays.setAll(parts, i -> parts[i] == null ? "" : parts[i]);
        return parts;
    }
}
