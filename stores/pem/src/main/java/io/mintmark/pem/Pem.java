package io.mintmark.pem;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMException;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;

/**
 * Reads PEM files into the JDK's TLS types. Keys may be RSA, EC or EdDSA, as PKCS #8, PKCS #1 or SEC1, and may share a
 * file with their certificates.
 *
 * <p>Each method reads its files anew, and throws {@link IllegalArgumentException} with the file's name and what is
 * wrong with it. No message holds any part of a key.
 */
public final class Pem {
    private static final char[] NO_PASSWORD = {};
    private static final Map<String, String> SIGNATURES =
            Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA");

    private Pem() {}

    /** The file's certificates in their order, at least one. */
    public static List<X509Certificate> certificates(Path file) {
        return certificates(PemText.read(file));
    }

    private static List<X509Certificate> certificates(PemText file) {
        List<X509Certificate> found = new ArrayList<>();
        for (Object block : blocks(file)) {
            if (block instanceof X509CertificateHolder certificate) {
                try {
                    found.add(new JcaX509CertificateConverter().getCertificate(certificate));
                } catch (CertificateException e) {
                    throw new IllegalArgumentException(file + " holds a certificate that Java cannot read: " + e, e);
                }
            }
        }
        if (found.isEmpty()) {
            throw new IllegalArgumentException(file + " holds no PEM certificate");
        }
        return List.copyOf(found);
    }

    /** Presents the chain in {@code cert}, whose first certificate must belong to {@code key}. */
    public static KeyManagerFactory identity(Path cert, Path key) {
        return identity(PemText.read(cert), PemText.read(key));
    }

    /** As {@link #identity(Path, Path)}. */
    public static KeyManagerFactory identity(PemText cert, PemText key) {
        List<X509Certificate> chain = certificates(cert);
        PrivateKey privateKey = privateKey(key);
        try {
            if (!isPair(privateKey, chain.get(0).getPublicKey())) {
                throw new IllegalArgumentException(
                        key + " holds the key of another certificate than the first one in " + cert);
            }
            KeyStore store = emptyKeyStore();
            store.setKeyEntry("identity", privateKey, NO_PASSWORD, chain.toArray(X509Certificate[]::new));
            KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            factory.init(store, NO_PASSWORD);
            return factory;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalArgumentException("cannot use " + cert + " with the key in " + key + ": " + e, e);
        }
    }

    /** Trusts the certificates in {@code ca}, and no others. */
    public static TrustManagerFactory trust(Path ca) {
        return trust(PemText.read(ca));
    }

    /** As {@link #trust(Path)}. */
    public static TrustManagerFactory trust(PemText ca) {
        try {
            KeyStore store = emptyKeyStore();
            for (X509Certificate certificate : certificates(ca)) {
                store.setCertificateEntry("ca-" + store.size(), certificate);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(store);
            return factory;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalArgumentException("cannot trust the certificates in " + ca + ": " + e, e);
        }
    }

    private static PrivateKey privateKey(PemText file) {
        for (Object block : blocks(file)) {
            if (block instanceof PEMEncryptedKeyPair || block instanceof PKCS8EncryptedPrivateKeyInfo) {
                throw new IllegalArgumentException(
                        file + " holds an encrypted key; decrypt it with: openssl pkey -in " + file);
            }
            if ((block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block) instanceof PrivateKeyInfo key) {
                try {
                    return new JcaPEMKeyConverter()
                            .setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC")
                            .getPrivateKey(key);
                } catch (PEMException e) {
                    throw new IllegalArgumentException(file + " holds a key that Java cannot read: " + e, e);
                }
            }
        }
        throw new IllegalArgumentException(file + " holds no PEM private key");
    }

    /** TLS would accept any key here, and then fail every handshake without saying why. */
    private static boolean isPair(PrivateKey privateKey, PublicKey publicKey) throws GeneralSecurityException {
        String algorithm = SIGNATURES.get(privateKey.getAlgorithm());
        if (algorithm == null) {
            throw new InvalidKeyException("the key is " + privateKey.getAlgorithm() + ", not RSA, EC or EdDSA");
        }
        Signature signature = Signature.getInstance(algorithm);
        signature.initSign(privateKey);
        signature.update((byte) 0);
        byte[] signed = signature.sign();
        try {
            signature.initVerify(publicKey);
            signature.update((byte) 0);
            return signature.verify(signed);
        } catch (InvalidKeyException | SignatureException ofAnotherKindOrSize) {
            return false;
        }
    }

    private static List<Object> blocks(PemText file) {
        // Files that were joined may each have brought a byte-order mark.
        String text = file.text().replace("\uFEFF", "");
        List<Object> blocks = new ArrayList<>();
        try (PEMParser parser = new PEMParser(new StringReader(text))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                blocks.add(block);
            }
            return blocks;
        } catch (IOException | RuntimeException e) {
            // The parser's messages can quote the file, so the cause is left out.
            throw new IllegalArgumentException(
                    file + " is not valid PEM: block " + (blocks.size() + 1) + " is cut short, damaged or unknown");
        }
    }

    private static KeyStore emptyKeyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        return store;
    }
}
