package io.mintmark.etcd;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.gson.JsonObject;
import io.mintmark.store.StoreException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends a request to the member that last answered and, if that fails, to each of the others in turn. */
final class Cluster {
    private static final long MEMBER_DEADLINE_NANOS = SECONDS.toNanos(2);
    private static final long CALL_DEADLINE_NANOS = SECONDS.toNanos(6);

    // HttpClient's own time-outs follow the wall clock, and its asynchronous calls finish on the common pool, which an
    // application can starve. So each exchange is a blocking call on a thread of ours, awaited on the monotonic clock.
    private static final ExecutorService EXCHANGES = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "mintmark-etcd");
        thread.setDaemon(true);
        return thread;
    });

    /**
     * A successful call.
     *
     * @param repeated whether a member that gave no clear answer may also have carried out the request
     */
    record Outcome(Answer answer, boolean repeated) {}

    /** Java 17 cannot close a client, so plain connections share one. */
    private static final class Plain {
        static final HttpClient CLIENT = clientBuilder().build();
    }

    private final EtcdUrl url;
    private final HttpClient client;
    private volatile int preferred;
    private volatile @Nullable String token;

    Cluster(EtcdUrl url) {
        this.url = url;
        this.client = url.tls() == null
                ? Plain.CLIENT
                : clientBuilder().sslContext(url.tls()).build();
    }

    Outcome call(String path, String json) throws StoreException {
        long startNanos = System.nanoTime();
        SortedMap<String, String> failures = new TreeMap<>();
        boolean allPermanent = true;
        boolean repeated = false;
        for (int tried = 0;
                tried < url.endpoints().size() && System.nanoTime() - startNanos < CALL_DEADLINE_NANOS;
                tried++) {
            URI member = url.endpoints().get(preferred);
            String failure;
            try {
                return new Outcome(authorized(member, path, json), repeated);
            } catch (ConnectException e) {
                failure = causedBy(e, UnresolvedAddressException.class) ? "unknown host" : "cannot connect";
                allPermanent = false;
            } catch (StoreException e) {
                failure = String.valueOf(e.getMessage());
                allPermanent &= e.isPermanent();
                repeated = true;
            }
            failures.put(member.getAuthority(), member.getAuthority() + ": " + failure);
            preferred = (preferred + 1) % url.endpoints().size();
        }
        String message = "etcd " + String.join("; ", failures.values());
        throw allPermanent ? StoreException.permanent(message) : StoreException.temporary(message);
    }

    private Answer authorized(URI member, String path, String json) throws StoreException, ConnectException {
        long deadlineNanos = System.nanoTime() + MEMBER_DEADLINE_NANOS;
        EtcdUrl.Login login = url.login();
        if (login == null || token != null) {
            Answer answer = exchange(member.resolve(path), json, deadlineNanos);
            if (login == null || !answer.rejectsToken()) {
                return answer.requireSuccess();
            }
        }
        JsonObject credentials = new JsonObject();
        credentials.addProperty("name", login.user());
        credentials.addProperty("password", login.password());
        token = null;
        token = exchange(member.resolve("/v3/auth/authenticate"), credentials.toString(), deadlineNanos)
                .requireSuccess()
                .body()
                .get("token")
                .getAsString();
        return exchange(member.resolve(path), json, deadlineNanos).requireSuccess();
    }

    private Answer exchange(URI uri, String json, long deadlineNanos) throws StoreException, ConnectException {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri).POST(HttpRequest.BodyPublishers.ofString(json));
        String authorization = token;
        if (authorization != null) {
            request.header("Authorization", authorization);
        }
        Future<HttpResponse<String>> response =
                EXCHANGES.submit(() -> client.send(request.build(), HttpResponse.BodyHandlers.ofString()));
        try {
            return Answer.of(response.get(deadlineNanos - System.nanoTime(), NANOSECONDS));
        } catch (TimeoutException e) {
            throw StoreException.temporary("no answer in " + NANOSECONDS.toSeconds(MEMBER_DEADLINE_NANOS) + "s");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw StoreException.temporary("interrupted");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof ConnectException unsent) {
                throw unsent;
            }
            throw causedBy(e, CertificateException.class)
                    ? StoreException.permanent(
                            "its certificate is not trusted (" + e.getMessage() + "); name its authority with ?ca=FILE")
                    : StoreException.temporary(
                            e.getMessage() + "; if this lasts, check that the URL's TLS options match etcd's");
        } finally {
            response.cancel(true);
        }
    }

    private static boolean causedBy(Throwable failure, Class<? extends Throwable> type) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).anyMatch(type::isInstance);
    }

    private static HttpClient.Builder clientBuilder() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).executor(EXCHANGES);
    }
}
