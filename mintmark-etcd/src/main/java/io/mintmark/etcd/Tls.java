package io.mintmark.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mintmark.store.UrlOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** The TLS options of a URL, whose files are PEM as etcd's own are. */
final class Tls {
    private static final Pattern PKCS8 = Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END");

    private Tls() {}

    /** Returns null if the options do not ask for TLS. */
    static @Nullable SSLContext from(UrlOptions options) {
        String ca = options.get("ca");
        String cert = options.get("cert");
        String key = options.get("key");
        String tls = options.get("tls");
        if (tls != null && !tls.equalsIgnoreCase("true")) {
            throw new IllegalArgumentException("tls takes only true; leave it out for plain HTTP");
        }
        if ((cert == null) != (key == null)) {
            throw new IllegalArgumentException("cert and key go together");
        }
        if (tls == null && ca == null && cert == null) {
            return null;
        }
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(cert == null || key == null ? null : identity(cert, key), ca == null ? null : trust(ca), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalArgumentException(
                    "ca and cert must be PEM certificates, and key the cert's PEM key (" + e.getMessage() + ")");
        }
    }

    private static TrustManager[] trust(String caFile) throws GeneralSecurityException, IOException {
        KeyStore anchors = emptyKeyStore();
        for (Certificate certificate : certificates(caFile)) {
            anchors.setCertificateEntry("ca-" + anchors.size(), certificate);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(anchors);
        return factory.getTrustManagers();
    }

    private static KeyManager[] identity(String certFile, String keyFile) throws GeneralSecurityException, IOException {
        Certificate[] chain = certificates(certFile);
        Matcher pem = PKCS8.matcher(UrlOptions.read(keyFile));
        if (!pem.find()) {
            throw new IllegalArgumentException(
                    keyFile + " holds no unencrypted PKCS #8 key; convert it with: openssl pkcs8 -topk8 -nocrypt -in "
                            + keyFile);
        }
        PrivateKey key = KeyFactory.getInstance(chain[0].getPublicKey().getAlgorithm())
                .generatePrivate(new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1))));
        KeyStore identity = emptyKeyStore();
        identity.setKeyEntry("client", key, new char[0], chain);
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(identity, new char[0]);
        return factory.getKeyManagers();
    }

    private static Certificate[] certificates(String file) throws GeneralSecurityException {
        Certificate[] found = CertificateFactory.getInstance("X.509")
                .generateCertificates(
                        new ByteArrayInputStream(UrlOptions.read(file).getBytes(UTF_8)))
                .toArray(Certificate[]::new);
        if (found.length == 0) {
            throw new GeneralSecurityException(file + " holds no certificate");
        }
        return found;
    }

    private static KeyStore emptyKeyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        return store;
    }
}
