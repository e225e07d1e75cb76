package io.mintmark.etcd;

import io.mintmark.pem.Pem;
import io.mintmark.pem.PemText;
import io.mintmark.store.UrlOptions;
import java.nio.file.Path;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/** The TLS files of a URL, which are PEM as etcd's own are. While they are unusable, the last good ones are kept. */
final class Tls {
    private static final System.Logger LOG = System.getLogger("io.mintmark");

    /** What the files held. A new instance means that they have changed. Null stands for the JVM's default. */
    static final class Material {
        final KeyManager @Nullable [] identity;
        final TrustManager @Nullable [] trust;
        private final Texts texts;

        private Material(Texts texts) {
            this.texts = texts;
            identity = texts.cert == null || texts.key == null
                    ? null
                    : Pem.identity(texts.cert, texts.key).getKeyManagers();
            trust = texts.ca == null ? null : Pem.trust(texts.ca).getTrustManagers();
        }
    }

    private record Texts(
            @Nullable PemText ca,
            @Nullable PemText cert,
            @Nullable PemText key) {}

    private final UrlOptions options;
    private volatile Material material;
    private volatile @Nullable String problem;

    private Tls(UrlOptions options) {
        this.options = options;
        material = new Material(texts());
    }

    /** Returns null if the options do not ask for TLS. */
    static @Nullable Tls from(UrlOptions options) {
        String tls = options.get("tls");
        if (tls != null && !tls.equalsIgnoreCase("true")) {
            throw new IllegalArgumentException("tls takes only true; leave it out for plain HTTP");
        }
        if ((options.get("cert") == null) != (options.get("key") == null)) {
            throw new IllegalArgumentException("cert and key go together");
        }
        return tls == null && options.get("ca") == null && options.get("cert") == null ? null : new Tls(options);
    }

    /** Reads the files again. */
    Material reload() {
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
                LOG.log(System.Logger.Level.WARNING, "etcd: " + found);
            }
        }
        return material;
    }

    /** Why the last reload failed; null if it did not. */
    @Nullable
    String problem() {
        return problem;
    }

    private Texts texts() {
        return new Texts(text("ca"), text("cert"), text("key"));
    }

    private @Nullable PemText text(String option) {
        String file = options.get(option);
        return file == null ? null : PemText.read(Path.of(file));
    }
}
