package io.mintmark.etcd;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.gson.JsonObject;
import io.mintmark.store.ClusterUrl;
import io.mintmark.store.Deadline;
import io.mintmark.store.StoreException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Sends a request to the member that last answered and, if that fails, to each of the others in turn. */
final class Cluster {
    private static final Duration MEMBER_DEADLINE = Duration.ofSeconds(2);
    private static final long CALL_DEADLINE_NANOS = SECONDS.toNanos(6);

    /**
     * A successful call.
     *
     * @param repeated whether a member that gave no clear answer may also have carried out the request
     */
    record Outcome(Answer answer, boolean repeated) {}

    /** A member's answer, or why the request never reached it. */
    private record Attempt(@Nullable Answer answer, String unsent) {}

    /** Java 17 cannot close a client, so plain connections share one. */
    private static final class Plain {
        static final HttpClient CLIENT = clientBuilder().build();
    }

    private final List<URI> members;
    private final ClusterUrl.@Nullable Login login;
    private final HttpClient client;
    private volatile int preferred;
    private volatile @Nullable String token;

    Cluster(ClusterUrl url) {
        SSLContext tls = Tls.from(url.options());
        members = url.members().stream()
                .map(member -> URI.create((tls == null ? "http://" : "https://") + member))
                .toList();
        login = url.login();
        client = tls == null ? Plain.CLIENT : clientBuilder().sslContext(tls).build();
    }

    Outcome call(String path, String json) throws StoreException {
        long startNanos = System.nanoTime();
        SortedMap<String, String> failures = new TreeMap<>();
        boolean allPermanent = true;
        boolean repeated = false;
        for (int tried = 0; tried < members.size() && System.nanoTime() - startNanos < CALL_DEADLINE_NANOS; tried++) {
            URI member = members.get(preferred);
            String failure;
            try {
                Attempt attempt = Deadline.within(MEMBER_DEADLINE, () -> attempt(member, path, json));
                if (attempt.answer != null) {
                    return new Outcome(attempt.answer, repeated);
                }
                failure = attempt.unsent;
                allPermanent = false;
            } catch (StoreException e) {
                failure = String.valueOf(e.getMessage());
                allPermanent &= e.isPermanent();
                repeated = true;
                // A restored etcd does not reject a token from before; it never answers.
                token = e.isPermanent() ? token : null;
            }
            failures.put(member.getAuthority(), member.getAuthority() + ": " + failure);
            preferred = (preferred + 1) % members.size();
        }
        String message = "etcd " + String.join("; ", failures.values());
        throw allPermanent ? StoreException.permanent(message) : StoreException.temporary(message);
    }

    private Attempt attempt(URI member, String path, String json) throws StoreException, InterruptedException {
        try {
            return new Attempt(authorized(member, path, json).requireSuccess(), "");
        } catch (ConnectException e) {
            return new Attempt(null, causedBy(e, UnresolvedAddressException.class) ? "unknown host" : "cannot connect");
        } catch (IOException e) {
            throw causedBy(e, CertificateException.class)
                    ? StoreException.permanent(
                            "its certificate is not trusted (" + e + "); name its authority with ?ca=FILE")
                    : StoreException.temporary(e + "; if this lasts, check that the URL's TLS options match etcd's");
        }
    }

    private Answer authorized(URI member, String path, String json)
            throws StoreException, IOException, InterruptedException {
        if (login == null || token != null) {
            Answer answer = exchange(member.resolve(path), json);
            if (login == null || !answer.rejectsToken()) {
                return answer;
            }
        }
        JsonObject credentials = new JsonObject();
        credentials.addProperty("name", login.user());
        credentials.addProperty("password", login.password());
        token = null;
        token = exchange(member.resolve("/v3/auth/authenticate"), credentials.toString())
                .requireSuccess()
                .body()
                .get("token")
                .getAsString();
        return exchange(member.resolve(path), json);
    }

    private Answer exchange(URI uri, String json) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri).POST(HttpRequest.BodyPublishers.ofString(json));
        String authorization = token;
        if (authorization != null) {
            request.header("Authorization", authorization);
        }
        return Answer.of(client.send(request.build(), HttpResponse.BodyHandlers.ofString()));
    }

    private static boolean causedBy(Throwable failure, Class<? extends Throwable> type) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).anyMatch(type::isInstance);
    }

    private static HttpClient.Builder clientBuilder() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).executor(Deadline.threads());
    }
}
