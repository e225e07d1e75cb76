package io.mintmark.server.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import io.netty.util.NetUtil;
import java.util.Base64;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides whom a box serves, and counts those that it does not. */
public final class Access {
    /**
     * What a box asks of its callers.
     *
     * @param tokens the tokens of the moment, or null if no token is needed
     * @param localName the box's host name, if nothing but its loopback address protects it
     */
    public record Policy(
            @Nullable Supplier<Tokens> tokens,
            boolean needsCertificate,
            @Nullable String localName) {}

    /** The login of one connection. It lasts for as long as the box has its token. */
    public final class Login {
        private String token = "";
        private @Nullable Tokens checkedAgainst;

        public boolean logIn(String given) {
            boolean admitted = admits(given);
            token = admitted ? given : token;
            return admitted;
        }

        public boolean isValid() {
            Tokens tokens = policy.tokens == null ? null : policy.tokens.get();
            if (tokens != null && !tokens.equals(checkedAgainst)) {
                if (!count(tokens.contains(token))) {
                    return false;
                }
                checkedAgainst = tokens;
            }
            return true;
        }

        public boolean wasMade() {
            return !token.isEmpty();
        }
    }

    private final Policy policy;
    private final Rejections rejections;

    public Access(Policy policy, Rejections rejections) {
        this.policy = policy;
        this.rejections = rejections;
    }

    /** Checks an Authorization header: the token as Bearer, or as the Basic password of any user. */
    public boolean admitsHeader(@Nullable String authorization) {
        return policy.tokens == null || admits(tokenIn(requireNonNullElse(authorization, "")));
    }

    public boolean admitsCertificate(boolean shown) {
        return count(shown || !policy.needsCertificate);
    }

    /** A web page can point a name of its own at 127.0.0.1, and would then read the answers of a box with no token. */
    public boolean admitsHost(@Nullable String header) {
        if (policy.localName == null || header == null || header.startsWith("[")) {
            return true;
        }
        int colon = header.indexOf(':');
        String host = (colon < 0 ? header : header.substring(0, colon)).toLowerCase(Locale.ROOT);
        return count(NetUtil.isValidIpV4Address(host)
                || host.equalsIgnoreCase(policy.localName)
                || host.equals("localhost")
                || host.endsWith(".localhost"));
    }

    private boolean admits(String token) {
        return policy.tokens == null || count(policy.tokens.get().contains(token));
    }

    private boolean count(boolean admitted) {
        if (!admitted) {
            rejections.count(Rejections.Cause.UNAUTHORIZED);
        }
        return admitted;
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
}
