package io.mintmark.etcd;

import static io.mintmark.store.StoreException.causedBy;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.gson.JsonObject;
import io.mintmark.internal.net.Endpoint;
import io.mintmark.pem.TlsFiles;
import io.mintmark.store.ClusterUrl;
import io.mintmark.store.Deadline;
import io.mintmark.store.StoreException;
import io.mintmark.store.UrlOptions;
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
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sends a request to the member that last answered and, if that fails, to each other address and member in turn. */
final class Cluster {
    private static final Duration MEMBER_DEADLINE = Duration.ofSeconds(2);
    private static final long CALL_DEADLINE_NANOS = SECONDS.toNanos(6);

    /**
     * A successful call.
     *
     * @param repeated whether a member that gave no clear answer may also have carried out the request
     */
    record Outcome(Answer answer, boolean repeated) {}

    private record Member(Endpoint endpoint, Connections connections) {}

    /** What has gone wrong in one call, by address. */
    private static final class Failures {
        final SortedMap<String, StoreException> byAddress = new TreeMap<>();
        boolean requestSent;
    }

    private final List<Member> members;
    private final ClusterUrl.@Nullable Login login;
    private final @Nullable TlsFiles tls;
    private volatile int preferred;
    private volatile @Nullable String token;

    Cluster(ClusterUrl url) {
        tls = tlsFiles(url.options());
        members = url.members().stream()
                .map(member -> new Endpoint(member, true))
                .map(endpoint -> new Member(endpoint, Connections.to(endpoint.host(), tls)))
                .toList();
        login = url.login();
    }

    /** Returns null if the options do not ask for TLS. */
    private static @Nullable TlsFiles tlsFiles(UrlOptions options) {
        String tls = options.get("tls");
        if (tls != null && !tls.equalsIgnoreCase("true")) {
            throw new IllegalArgumentException("tls takes only true; leave it out for plain HTTP");
        }
        TlsFiles files = new TlsFiles("etcd", options.get("ca"), options.get("cert"), options.get("key"));
        return tls == null && options.get("ca") == null && options.get("cert") == null ? null : files;
    }

    Outcome call(String path, String json) throws StoreException {
        long endNanos = System.nanoTime() + CALL_DEADLINE_NANOS;
        Failures failures = new Failures();
        for (int tried = 0; tried < members.size() && System.nanoTime() - endNanos < 0; tried++) {
            Member member = members.get(preferred);
            for (String address : addresses(member, failures)) {
                if (System.nanoTime() - endNanos >= 0) {
                    break;
                }
                URI uri = URI.create((tls == null ? "http://" : "https://") + address + path);
                try {
                    return new Outcome(
                            Deadline.within(MEMBER_DEADLINE, () -> attempt(member, uri, json)), failures.requestSent);
                } catch (StoreException e) {
                    failures.byAddress.put(address, e);
                    if (!causedBy(e, ConnectException.class)) {
                        failures.requestSent = true;
                        // A restored etcd does not reject a token from before; it never answers.
                        token = e.isPermanent() ? token : null;
                    }
                    member.endpoint.skipAddress();
                }
            }
            preferred = (preferred + 1) % members.size();
        }
        throw summary(failures.byAddress);
    }

    private static List<String> addresses(Member member, Failures failures) {
        try {
            return Deadline.within(MEMBER_DEADLINE, member.endpoint::addresses);
        } catch (StoreException e) {
            failures.byAddress.put("the look-up of " + member.endpoint, e);
            return List.of();
        }
    }

    private StoreException summary(SortedMap<String, StoreException> failures) {
        if (failures.isEmpty()) {
            return StoreException.temporary("etcd: the box was paused until the call's time was up");
        }
        StringJoiner message = new StringJoiner("; ", "etcd ", "");
        failures.forEach((address, failure) -> message.add(address + ": " + failure.getMessage()));
        String problem = tls == null ? null : tls.problem();
        if (problem != null) {
            message.add(problem);
        }
        StoreException first = requireNonNull(failures.get(failures.firstKey()));
        StoreException summary = failures.values().stream().allMatch(StoreException::isPermanent)
                ? StoreException.permanent(message.toString(), first)
                : StoreException.temporary(message.toString(), first);
        failures.values().stream().skip(1).forEach(summary::addSuppressed);
        return summary;
    }

    private Answer attempt(Member member, URI uri, String json) throws StoreException, InterruptedException {
        try {
            return authorized(member.connections.client(), uri, json).requireSuccess();
        } catch (ConnectException e) {
            throw StoreException.temporary(
                    causedBy(e, UnresolvedAddressException.class) ? "unknown host" : "cannot connect", e);
        } catch (IOException e) {
            throw causedBy(e, CertificateException.class)
                    ? StoreException.permanent(
                            "its certificate is not trusted (" + e + "); name its authority with ?ca=FILE", e)
                    : StoreException.temporary(
                            e + "; if this lasts, check that the URL's TLS options match etcd's, and "
                                    + Answer.HTTP_PORT,
                            e);
        }
    }

    private Answer authorized(HttpClient client, URI uri, String json)
            throws StoreException, IOException, InterruptedException {
        if (login == null || token != null) {
            Answer answer = exchange(client, uri, json);
            if (login == null || !answer.rejectsToken()) {
                return answer;
            }
        }
        token = null;
        JsonObject credentials = new JsonObject();
        credentials.addProperty("name", login.user());
        credentials.addProperty("password", login.password());
        token = exchange(client, uri.resolve("/v3/auth/authenticate"), credentials.toString())
                .requireSuccess()
                .body()
                .get("token")
                .getAsString();
        return exchange(client, uri, json);
    }

    private Answer exchange(HttpClient client, URI uri, String json) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri).POST(HttpRequest.BodyPublishers.ofString(json));
        String authorization = token;
        if (authorization != null) {
            request.header("Authorization", authorization);
        }
        return Answer.of(client.send(request.build(), HttpResponse.BodyHandlers.ofString()));
    }
}
