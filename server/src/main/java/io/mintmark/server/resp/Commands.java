package io.mintmark.server.resp;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.mintmark.Refusal;
import io.mintmark.server.service.Access;
import io.mintmark.server.service.IdService;
import io.mintmark.server.service.RequestMetrics;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The commands of one connection: Mintmark's own two, and what stock Redis clients send around them. */
final class Commands {
    // Clients choose what to send by the version. This one promises HELLO and nothing that needs more.
    private static final String VERSION = "6.2.0";
    private static final Set<String> OPEN_TO_ALL = Set.of("AUTH", "HELLO", "QUIT");
    private static final Set<String> CLIENT_SETTINGS = Set.of("SETINFO", "SETNAME");
    private static final String NO_AUTH = Replies.error("NOAUTH send this box's token with AUTH");
    static final String TOKEN_REMOVED = Replies.error("NOAUTH this connection's token has been removed from the box");
    private static final String WRONG_TOKEN = Replies.error("WRONGPASS that is not this box's token");

    private final IdService service;
    private final Access.Login login;
    private int protocol = 2;

    Commands(IdService service, Access access) {
        this.service = service;
        this.login = access.new Login();
    }

    CompletableFuture<String> run(List<String> command, ScheduledExecutorService loop) {
        String name = upperCase(command.get(0));
        if (!OPEN_TO_ALL.contains(name) && !login.isValid()) {
            return completedFuture(login.wasMade() ? TOKEN_REMOVED : NO_AUTH);
        }
        try {
            return switch (name) {
                case "NEXTID" -> {
                    require(command, 0, 0, "NEXTID");
                    yield mint(1, loop, ids -> Replies.bulk(Long.toString(ids[0])));
                }
                case "NEXTIDS" -> {
                    require(command, 1, 1, "NEXTIDS count");
                    yield mint(IdService.parseCount(command.get(1)), loop, Replies::ids);
                }
                default -> completedFuture(runStandardCommand(name, command));
            };
        } catch (IllegalArgumentException e) {
            return completedFuture(Replies.error("ERR " + e.getMessage()));
        }
    }

    private CompletableFuture<String> mint(int count, ScheduledExecutorService loop, Function<long[], String> form) {
        return service.mint(RequestMetrics.Protocol.RESP, count, loop, form, Replies::refusal);
    }

    private String runStandardCommand(String name, List<String> command) {
        return switch (name) {
            case "PING" -> ping(require(command, 0, 1, "PING [message]"));
            case "ECHO" -> Replies.bulk(require(command, 1, 1, "ECHO message").get(1));
            case "AUTH" ->
                login.logIn(require(command, 1, 2, "AUTH [user] token").get(command.size() - 1))
                        ? Replies.OK
                        : WRONG_TOKEN;
            case "HELLO" -> hello(command);
            case "INFO" ->
                Replies.bulk("# Server\r\nredis_version:" + VERSION
                        + "\r\nredis_mode:standalone\r\nserver_name:mintmark\r\n\r\n# Persistence\r\nloading:0\r\n"
                        + "\r\n# Replication\r\nrole:master\r\nconnected_slaves:0\r\n");
            case "COMMAND" -> Replies.EMPTY_ARRAY;
            case "SELECT", "QUIT" -> Replies.OK;
            case "CLIENT" ->
                command.size() > 2 && CLIENT_SETTINGS.contains(upperCase(command.get(1)))
                        ? Replies.OK
                        : Replies.error("ERR unknown subcommand; CLIENT takes SETINFO and SETNAME");
            default -> Replies.error("ERR unknown command; this is Mintmark, which has NEXTID and NEXTIDS count");
        };
    }

    /** Pools and balancers take it for a health check, so it follows {@code /readyz}. */
    private String ping(List<String> command) {
        Refusal refusal = service.notReadyReason();
        if (refusal != null) {
            return Replies.refusal(refusal);
        }
        return command.size() == 1 ? "+PONG\r\n" : Replies.bulk(command.get(1));
    }

    private String hello(List<String> command) {
        String version = command.size() == 1 ? Integer.toString(protocol) : command.get(1);
        if (!version.equals("2") && !version.equals("3")) {
            return Replies.error("NOPROTO the protocol's version is 2 or 3");
        }
        for (int i = 2; i < command.size(); ) {
            String option = upperCase(command.get(i));
            i += option.equals("AUTH") ? 3 : 2;
            if (i > command.size() || !(option.equals("AUTH") || option.equals("SETNAME"))) {
                throw new IllegalArgumentException(
                        "syntax error; write: HELLO [version [AUTH user token] [SETNAME name]]");
            }
            if (option.equals("AUTH") && !login.logIn(command.get(i - 1))) {
                return WRONG_TOKEN;
            }
        }
        if (!login.isValid()) {
            return NO_AUTH;
        }
        protocol = Integer.parseInt(version);
        return (protocol == 3 ? "%7\r\n" : "*14\r\n")
                + bulks("server", "mintmark", "version", VERSION, "proto") + ":" + protocol + "\r\n"
                + bulks("id") + ":1\r\n"
                + bulks("mode", "standalone", "role", "master", "modules") + Replies.EMPTY_ARRAY;
    }

    private static String bulks(String... texts) {
        return Stream.of(texts).map(Replies::bulk).collect(Collectors.joining());
    }

    private static List<String> require(List<String> command, int least, int most, String usage) {
        if (command.size() - 1 < least || command.size() - 1 > most) {
            throw new IllegalArgumentException("wrong number of arguments; write: " + usage);
        }
        return command;
    }

    private static String upperCase(String word) {
        return word.toUpperCase(Locale.ROOT);
    }
}
