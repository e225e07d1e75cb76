package io.mintmark.pem;

import java.nio.file.Path;
import java.security.GeneralSecurityException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/** The PEM files with which a store's client sets up TLS. While they are unusable, the last good ones are kept. */
public final class TlsFiles {
    private static final System.Logger LOG = System.getLogger("io.mintmark");

    /** What the files held. A new instance means that they have changed. Null stands for the JVM's default. */
    public static final class Material {
        public final KeyManager @Nullable [] identity;
        public final TrustManager @Nullable [] trust;
        private final Texts texts;

        private Material(Texts texts) {
            this.texts = texts;
            identity = texts.cert == null || texts.key == null
                    ? null
                    : Pem.identity(texts.cert, texts.key).getKeyManagers();
            trust = texts.ca == null ? null : Pem.trust(texts.ca).getTrustManagers();
        }

        public SSLContext newContext() {
            try {
                SSLContext context = SSLContext.getInstance("TLS");
                context.init(identity, trust, null);
                return context;
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("this JVM cannot set up TLS", e);
            }
        }
    }

    private record Texts(
            @Nullable PemText ca,
            @Nullable PemText cert,
            @Nullable PemText key) {}

    private final String store;
    private final @Nullable String ca;
    private final @Nullable String cert;
    private final @Nullable String key;
    private volatile Material material;
    private volatile @Nullable String problem;

    /**
     * Reads the files that are named.
     *
     * @param store its name, for the log
     * @throws IllegalArgumentException if they are unusable
     */
    public TlsFiles(String store, @Nullable String ca, @Nullable String cert, @Nullable String key) {
        if ((cert == null) != (key == null)) {
            throw new IllegalArgumentException("cert and key go together");
        }
        this.store = store;
        this.ca = ca;
        this.cert = cert;
        this.key = key;
        material = new Material(texts());
    }

    /** Reads the files again. */
    public Material reload() {
        try {
            Texts texts = texts();
            if (!texts.equals(material.texts)) {
                material = new Material(texts);
            }
            problem = null;
        } catch (IllegalArgumentException e) {
            String found = "the earlier TLS files are still in use, since " + e.getMessage();
            if (!found.equals(problem)) {
                problem = found;
                LOG.log(System.Logger.Level.WARNING, store + ": " + found);
            }
        }
        return material;
    }

    /** Why the last reload failed; null if it did not. */
    public @Nullable String problem() {
        return problem;
    }

    private Texts texts() {
        return new Texts(text(ca), text(cert), text(key));
    }

    private static @Nullable PemText text(@Nullable String file) {
        return file == null ? null : PemText.read(Path.of(file));
    }
}
