package io.mintmark.internal.net;

import io.mintmark.store.StoreException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;

/** The clock of a store that is reached over HTTP. */
public final class HttpDate {
    private HttpDate() {}

    /** Reads an answer's {@code Date} header as Unix time. */
    public static long millis(String header) throws StoreException {
        try {
            return DateTimeFormatter.RFC_1123_DATE_TIME
                    .parse(header, Instant::from)
                    .toEpochMilli();
        } catch (DateTimeParseException e) {
            throw StoreException.permanent(
                    "the store's answer has no Date header, which is its clock; bypass the proxy that removes it");
        }
    }
}
