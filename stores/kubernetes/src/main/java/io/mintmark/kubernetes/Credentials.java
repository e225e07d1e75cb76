package io.mintmark.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JacksonException;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import io.mintmark.pem.PemText;
import io.mintmark.store.StoreException;
import io.mintmark.store.UrlOptions;
import java.io.File;
import java.nio.file.Path;
import java.util.Base64;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The secrets that a configuration names, as its files hold them now. They print as nothing.
 *
 * @param token empty if there is none
 */
record Credentials(
        String token,
        @Nullable PemText ca,
        @Nullable PemText cert,
        @Nullable PemText key) {
    /** Throws {@link IllegalArgumentException} if a file is unusable. */
    static Credentials of(Config config) {
        String token = token(config).strip();
        // The HTTP client would refuse it too, but quote it.
        if (!token.matches("[ -~]*")) {
            throw new IllegalArgumentException("the token has a character that no token can have");
        }
        return new Credentials(
                token,
                pem("certificate-authority-data", config.getCaCertData(), config.getCaCertFile()),
                pem("client-certificate-data", config.getClientCertData(), config.getClientCertFile()),
                pem("client-key-data", config.getClientKeyData(), config.getClientKeyFile()));
    }

    /** Reads a kubeconfig. A parser's errors quote it, with its secrets, so only their kind is passed on. */
    static <T> T parse(Supplier<T> reader) {
        try {
            return reader.get();
        } catch (RuntimeException e) {
            if (e instanceof KubernetesClientException && !StoreException.causedBy(e, JacksonException.class)) {
                throw new IllegalArgumentException(e.getMessage() + " (" + e.getCause() + ")", e);
            }
            throw new IllegalArgumentException("the kubeconfig is damaged ("
                    + e.getClass().getSimpleName() + "); kubectl config view shows where");
        }
    }

    @Override
    public String toString() {
        return "credentials";
    }

    /** The client library knows no {@code tokenFile}. As in kubectl, it comes before {@code token}. */
    private static String token(Config config) {
        File kubeconfig = config.getFileWithAuthInfo();
        if (kubeconfig != null) {
            String name = config.getCurrentContext().getContext().getUser();
            for (NamedAuthInfo user :
                    parse(() -> KubeConfigUtils.parseConfig(kubeconfig)).getUsers()) {
                if (name.equals(user.getName()) && user.getUser().getTokenFile() != null) {
                    Path file =
                            kubeconfig.toPath().resolveSibling(user.getUser().getTokenFile());
                    String token = UrlOptions.read(file.toString());
                    if (token.isBlank()) {
                        throw new IllegalArgumentException(file + " is empty");
                    }
                    return token;
                }
            }
        }
        return requireNonNullElse(config.getOauthToken(), requireNonNullElse(config.getAutoOAuthToken(), ""));
    }

    private static @Nullable PemText pem(String field, @Nullable String data, @Nullable String file) {
        if (data == null || data.isEmpty()) {
            return file == null || file.isEmpty() ? null : PemText.read(Path.of(file));
        }
        // A kubeconfig has it in Base64, but a login plug-in gives it as it is.
        return new PemText(
                field,
                data.contains("-----")
                        ? data
                        : new String(Base64.getMimeDecoder().decode(data), UTF_8));
    }
}
