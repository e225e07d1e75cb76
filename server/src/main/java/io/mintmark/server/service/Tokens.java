package io.mintmark.server.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;

/** The tokens of a file, one a line. It compares digests, so the time taken tells neither a token nor its length. */
public final class Tokens {
    private static final int MAX_FILE_BYTES = 65_536;

    private final String first;
    private final List<byte[]> digests;

    private Tokens(List<String> tokens) {
        first = tokens.get(0);
        digests = tokens.stream().map(Tokens::digestOf).toList();
    }

    /** Throws {@link IllegalArgumentException} if the file cannot be used. */
    public static Tokens read(Path file) {
        byte[] bytes;
        try (InputStream in = new FileInputStream(file.toFile())) {
            bytes = in.readNBytes(MAX_FILE_BYTES + 1);
        } catch (IOException e) {
            // The name is left out: whoever mistakes this option for the token itself has put a secret there.
            throw new IllegalArgumentException(
                    "cannot read the file that --token-file names; give the path of a readable file, not the token");
        }
        List<String> lines = new String(bytes, UTF_8)
                .replace("\uFEFF", "")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
        // A comment or a line of PEM is easy to guess, and must not become a token.
        List<String> tokens = lines.stream()
                .filter(line -> lines.size() == 1 || !line.startsWith("#"))
                .toList();
        if (bytes.length > MAX_FILE_BYTES
                || tokens.isEmpty()
                || !tokens.stream().allMatch(Tokens::isToken)) {
            throw new IllegalArgumentException("--token-file " + file + " must hold one line for each token, of 1 to "
                    + Limits.ARGUMENT_BYTES + " printable ASCII characters, and at most 64 KB in all; "
                    + "make one with: openssl rand -hex 32");
        }
        return new Tokens(tokens);
    }

    /** The one that a caller sends. */
    public String first() {
        return first;
    }

    /** Checks a token, given as Latin-1 text. */
    boolean contains(String token) {
        byte[] given = digestOf(token);
        boolean found = false;
        for (byte[] digest : digests) {
            found |= MessageDigest.isEqual(digest, given);
        }
        return found;
    }

    private static boolean isToken(String line) {
        return line.length() <= Limits.ARGUMENT_BYTES && line.matches("[ -~]+") && !line.startsWith("-----BEGIN");
    }

    private static byte[] digestOf(String token) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(token.getBytes(ISO_8859_1));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
