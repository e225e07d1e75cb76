package io.mintmark.server.http;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads an Accept header. */
final class Accept {
    private static final Pattern QUALITY = Pattern.compile(";\\s*q=([01](?:\\.\\d{0,3})?)");

    private Accept() {}

    /** JSON wins a tie, because JavaScript clients list both and then round a bare number. */
    static boolean prefersText(String header) {
        if (header.equals("text/plain")) {
            return true;
        }
        String lower = header.toLowerCase(Locale.ROOT);
        return lower.contains("text/plain") && quality(lower, "text/plain") > quality(lower, "application/json");
    }

    private static double quality(String header, String type) {
        for (String range : header.split(",", -1)) {
            if (range.strip().startsWith(type)) {
                Matcher quality = QUALITY.matcher(range);
                return quality.find() ? Double.parseDouble(quality.group(1)) : 1;
            }
        }
        return 0;
    }
}
