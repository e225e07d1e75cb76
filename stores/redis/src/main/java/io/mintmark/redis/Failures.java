package io.mintmark.redis;

import static java.util.stream.Collectors.joining;

import io.mintmark.store.StoreException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.regex.Pattern;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.exceptions.JedisDataException;

/** Words a failure, and tells whether it may pass by itself. */
final class Failures {
    static final String MINTMARK_PORT =
            "this is the Redis-protocol port of a Mintmark box, which gives IDs and keeps no registry; name a real Redis";

    private static final Pattern PERMANENT = Pattern.compile(
            "NOAUTH|WRONGPASS|NOPERM|DENIED|WRONGTYPE|AUTH |DB index|SELECT is not|unknown command|can't (run|access)|ACL failure");

    private Failures() {}

    static StoreException of(Exception failure) {
        String message = String.valueOf(failure.getMessage());
        if (StoreException.causedBy(failure, CertificateException.class)) {
            return StoreException.permanent(
                    "its certificate is not trusted (" + message + "); name its authority with ?ca=FILE", failure);
        }
        if (!(failure instanceof JedisDataException)) {
            return StoreException.temporary(
                    message + "; if this lasts, check that Redis is up, and that rediss:// is used just for a TLS port",
                    failure);
        }
        if (message.contains("this box's token")) {
            return StoreException.permanent(MINTMARK_PORT, failure);
        }
        return PERMANENT.matcher(message).find()
                ? StoreException.permanent(message, failure)
                : StoreException.temporary(message, failure);
    }

    static StoreException at(HostAndPort address, StoreException failure) {
        return summary("Redis " + address + ": " + failure.getMessage(), List.of(failure));
    }

    static StoreException ofAll(List<StoreException> failures) {
        return summary(failures.stream().map(StoreException::getMessage).collect(joining("; ")), failures);
    }

    private static StoreException summary(String message, List<StoreException> failures) {
        return failures.stream().allMatch(StoreException::isPermanent)
                ? StoreException.permanent(message, failures.get(0))
                : StoreException.temporary(message, failures.get(0));
    }
}
