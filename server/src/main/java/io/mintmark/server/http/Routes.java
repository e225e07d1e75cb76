package io.mintmark.server.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.mintmark.IdFormat;
import io.mintmark.Layout;
import io.mintmark.Refusal;
import io.mintmark.Registry;
import io.mintmark.server.net.Connection;
import io.mintmark.server.net.ConnectionHandler;
import io.mintmark.server.service.Access;
import io.mintmark.server.service.ExplainedId;
import io.mintmark.server.service.IdService;
import io.mintmark.server.service.Json;
import io.mintmark.server.service.RequestMetrics;
import io.mintmark.server.service.TimeParser;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Maps a request to its response. */
public final class Routes {
    private static final String DECODE = "/v1/decode/";
    private static final Pattern ABSOLUTE_FORM = Pattern.compile("(?is)https?://([^/?#]*)/?(.*)");
    private static final Set<String> OPEN_TO_ALL = Set.of("/livez", "/readyz");
    private static final List<HttpMethod> READING = List.of(HttpMethod.GET, HttpMethod.HEAD);
    private static final List<HttpMethod> MINTING = List.of(HttpMethod.GET, HttpMethod.HEAD, HttpMethod.POST);

    private record Call(HttpRequest request, QueryStringDecoder target, ScheduledExecutorService loop) {
        @Nullable
        String parameter(String name) {
            List<String> values = target.parameters().getOrDefault(name, List.of());
            if (values.size() > 1) {
                throw new IllegalArgumentException(name + " is given more than once");
            }
            return values.isEmpty() ? null : values.get(0);
        }

        boolean wantsText() {
            return Accept.prefersText(request.headers().get(HttpHeaderNames.ACCEPT, ""));
        }
    }

    private record Route(List<HttpMethod> methods, Function<Call, CompletableFuture<FullHttpResponse>> handler) {}

    private final IdService service;
    private final Access access;
    private final Map<String, Route> routes = new HashMap<>();

    public Routes(IdService service, Access access, Supplier<CompletableFuture<String>> metrics) {
        this.access = access;
        this.service = service;
        routes.put("/v1/id", new Route(MINTING, call -> mint(call, 1, IdBodies.JSON_ONE)));
        routes.put(
                "/v1/ids",
                new Route(
                        MINTING,
                        call -> mint(
                                call,
                                IdService.parseCount(requireNonNullElse(call.parameter("count"), "")),
                                IdBodies.JSON_MANY)));
        routes.put(DECODE, immediate(this::decode));
        routes.put("/v1/range", immediate(this::range));
        routes.put("/v1/status", immediate(call -> Responses.json(service.status())));
        routes.put("/v1/nodes", new Route(READING, call -> service.nodes().handleAsync(Routes::nodes, call.loop)));
        routes.put("/", immediate(call -> Pages.status()));
        routes.put("/openapi.json", immediate(call -> Pages.openApi()));
        routes.put("/livez", immediate(call -> Responses.ok(Responses.TEXT, "alive\n")));
        routes.put("/readyz", immediate(call -> readiness()));
        routes.put(
                "/metrics",
                new Route(
                        READING,
                        call -> metrics.get()
                                .thenApplyAsync(page -> Responses.ok(Responses.PROMETHEUS, page), call.loop)));
    }

    public ConnectionHandler newHandler() {
        return new HttpHandler(this, service);
    }

    /** The future completes on the connection's event loop. */
    CompletableFuture<FullHttpResponse> respond(HttpRequest request, Connection connection) {
        try {
            String uri = request.uri();
            String host = request.headers().get(HttpHeaderNames.HOST);
            Matcher absolute = uri.startsWith("/") ? null : ABSOLUTE_FORM.matcher(uri);
            if (absolute != null && absolute.matches()) {
                host = absolute.group(1);
                uri = "/" + absolute.group(2);
            }
            QueryStringDecoder target = new QueryStringDecoder(uri);
            FullHttpResponse denial = OPEN_TO_ALL.contains(target.rawPath()) ? null : deny(request, host, connection);
            if (denial != null) {
                return completedFuture(denial);
            }
            Route route = routes.get(target.path().startsWith(DECODE) ? DECODE : target.path());
            if (route == null) {
                return completedFuture(Responses.problem(
                        HttpResponseStatus.NOT_FOUND,
                        "not_found",
                        "no such route; there are "
                                + String.join(", ", new TreeSet<>(routes.keySet()))
                                        .replace(DECODE, DECODE + "{id}")));
            }
            return route.methods.contains(request.method())
                    ? route.handler.apply(
                            new Call(request, target, connection.channel().eventLoop()))
                    : completedFuture(wrongMethod(route));
        } catch (IllegalArgumentException e) {
            return completedFuture(
                    Responses.badRequest(HttpResponseStatus.BAD_REQUEST, String.valueOf(e.getMessage())));
        }
    }

    private @Nullable FullHttpResponse deny(HttpRequest request, @Nullable String host, Connection connection) {
        if (!access.admitsHost(host)) {
            return Responses.problem(
                    HttpResponseStatus.FORBIDDEN,
                    "wrong_host",
                    "a box with no token answers only to localhost or an IP address in the Host header; "
                            + "start it with --token-file or --allow-anonymous to serve other names");
        }
        if (!access.admitsCertificate(connection.hasCertificate())) {
            return Responses.problem(
                    HttpResponseStatus.UNAUTHORIZED,
                    "unauthorized",
                    "connect with a client certificate from an authority in this box's --tls-client-ca");
        }
        return access.admitsHeader(request.headers().get(HttpHeaderNames.AUTHORIZATION))
                ? null
                : Responses.unauthorized();
    }

    private static Route immediate(Function<Call, FullHttpResponse> handler) {
        return new Route(READING, handler.andThen(CompletableFuture::completedFuture));
    }

    private static FullHttpResponse wrongMethod(Route route) {
        String allowed = route.methods.stream().map(HttpMethod::name).collect(Collectors.joining(", "));
        FullHttpResponse response =
                Responses.badRequest(HttpResponseStatus.METHOD_NOT_ALLOWED, "this route takes " + allowed);
        response.headers().set(HttpHeaderNames.ALLOW, allowed);
        return response;
    }

    private CompletableFuture<FullHttpResponse> mint(Call call, int count, IdBodies json) {
        if (!service.isOf(call.parameter("registry"), call.parameter("datacenter"))) {
            return completedFuture(Responses.problem(
                    HttpResponseStatus.CONFLICT,
                    "wrong_box",
                    "this box has another registry or data centre; see /v1/status"));
        }
        IdBodies form = call.wantsText() ? IdBodies.LINES : json;
        return service.mint(RequestMetrics.Protocol.HTTP, count, call.loop, form::response, Responses::refusal);
    }

    private FullHttpResponse decode(Call call) {
        String text = call.target.path().substring(DECODE.length()).strip();
        return Responses.json(Json.decoded(ExplainedId.of(IdFormat.of(text).parse(text), layout(call))));
    }

    private FullHttpResponse range(Call call) {
        return Responses.json(Json.range(layout(call).range(time(call, "from"), time(call, "to"))));
    }

    private Layout layout(Call call) {
        String named = call.parameter("layout");
        return named == null || named.isEmpty() ? service.layout() : Layout.parse(named);
    }

    private static Instant time(Call call, String name) {
        String text = call.parameter(name);
        if (text == null) {
            throw new IllegalArgumentException(name + " is missing; ask like /v1/range?from=2027-01-01&to=2027-01-02");
        }
        // An offset's plus arrives as a space unless it was percent-encoded.
        String zone = call.parameter("zone");
        return TimeParser.parse(
                text.replaceFirst("(:\\d\\d(?:[.,]\\d+)?) (?=\\d)", "$1+"),
                zone == null ? null : zone.replace(' ', '+'));
    }

    private static FullHttpResponse nodes(Registry.@Nullable Nodes nodes, @Nullable Throwable failure) {
        if (nodes != null) {
            return Responses.json(Json.nodes(nodes));
        }
        Throwable cause = requireNonNullElse(requireNonNull(failure).getCause(), failure);
        return Responses.refusal(
                new Refusal(Refusal.Reason.NO_LEASE, "cannot list the registry: " + cause.getMessage()));
    }

    private FullHttpResponse readiness() {
        Refusal refusal = service.notReadyReason();
        return refusal == null ? Responses.ok(Responses.TEXT, "ready\n") : Responses.refusal(refusal);
    }
}
