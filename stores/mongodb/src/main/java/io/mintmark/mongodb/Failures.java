package io.mintmark.mongodb;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.MongoIncompatibleDriverException;
import com.mongodb.MongoSecurityException;
import io.mintmark.store.StoreException;
import java.security.cert.CertificateException;

/** Words a failure, and tells whether it may pass by itself. */
final class Failures {
    static final int UNAUTHORIZED = 13;

    private Failures() {}

    static StoreException of(RuntimeException failure) {
        String message = "MongoDB: " + failure.getMessage();
        if (failure instanceof MongoSecurityException && failure.getCause() instanceof MongoCommandException) {
            return StoreException.permanent(
                    "MongoDB refused the login; check the user, the password and authSource", failure);
        }
        // When no server can be chosen, only the message tells why.
        if (message.contains(CertificateException.class.getPackageName()) || message.contains("PKIX path")) {
            return StoreException.permanent(
                    "MongoDB's certificate is not trusted; name its authority with ?tlsCAFile=FILE. " + message,
                    failure);
        }
        boolean permanent = failure instanceof IllegalArgumentException
                || failure instanceof MongoIncompatibleDriverException
                || (failure instanceof MongoException e && e.getCode() == UNAUTHORIZED);
        return permanent ? StoreException.permanent(message, failure) : StoreException.temporary(message, failure);
    }
}
