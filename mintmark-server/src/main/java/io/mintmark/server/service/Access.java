package io.mintmark.server.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Checks the token, if the box has one. It compares digests, so the time taken tells neither its text nor its length. */
public final class Access {
    private final byte @Nullable [] digest;
    private final Rejections rejections;

    public Access(@Nullable String token, Rejections rejections) {
        this.digest = token == null ? null : digestOf(token.getBytes(ISO_8859_1));
        this.rejections = rejections;
    }

    public boolean isOpen() {
        return digest == null;
    }

    /** Checks a token, given as Latin-1 text. */
    public boolean admits(String token) {
        boolean admitted = digest == null || MessageDigest.isEqual(digest, digestOf(token.getBytes(ISO_8859_1)));
        if (!admitted) {
            countRefusal();
        }
        return admitted;
    }

    /** For a caller that has sent no token at all. */
    public void countRefusal() {
        rejections.count(Rejections.Cause.UNAUTHORIZED);
    }

    /** Checks an Authorization header: the token as Bearer, or as the Basic password of any user. */
    public boolean admitsHeader(@Nullable String authorization) {
        return digest == null || admits(tokenIn(requireNonNullElse(authorization, "")));
    }

    private static String tokenIn(String authorization) {
        int space = authorization.indexOf(' ');
        String credentials = authorization.substring(space + 1).strip();
        return switch (authorization.substring(0, space + 1).toLowerCase(Locale.ROOT)) {
            case "bearer " -> credentials;
            case "basic " -> passwordIn(credentials);
            default -> "";
        };
    }

    private static String passwordIn(String base64) {
        try {
            String pair = new String(Base64.getDecoder().decode(base64), ISO_8859_1);
            return pair.contains(":") ? pair.substring(pair.indexOf(':') + 1) : "";
        } catch (IllegalArgumentException notBase64) {
            return "";
        }
    }

    private static byte[] digestOf(byte[] token) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(token);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
