package io.mintmark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mintmark.IdUnavailableException;
import io.mintmark.Layout;
import io.mintmark.Mintmark;
import io.mintmark.RegistryException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;

/** The {@code mintmark} command. */
@Command(
        name = "mintmark",
        description = "Hands out unique, time-ordered 64-bit IDs.",
        subcommands = {
            Serve.class,
            Next.class,
            Decode.class,
            Range.class,
            Audit.class,
            BackfillCommand.class,
            Init.class,
            Nodes.class,
            Reserve.class,
            Doctor.class,
            Repair.class,
            Move.class,
            AutoComplete.GenerateCompletion.class
        },
        scope = CommandLine.ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        sortOptions = false,
        usageHelpWidth = 100,
        abbreviateSynopsis = true,
        footer = {
            "",
            "Every option can be set as an environment variable: --node-id is MINTMARK_NODE_ID.",
            "Exit status: 0 done, 1 a failure at run time, 2 wrong arguments or input."
        })
public final class Main {
    static final int EXIT_FAILURE = 1;
    static final int EXIT_USAGE = 2;

    @CommandLine.Option(
            names = "--log-level",
            paramLabel = "info|debug",
            scope = CommandLine.ScopeType.INHERIT,
            order = Integer.MAX_VALUE,
            description = "With debug, show the causes of failures, with stack traces (default: info).")
    private Logs.Detail logLevel = Logs.Detail.INFO;

    final InputStream in;
    final Output out;
    final PrintWriter err;

    private Main(InputStream in, OutputStream out, PrintWriter err) {
        this.in = in;
        this.out = new Output(out);
        this.err = err;
    }

    public static void main(String[] args) {
        Logs.install();
        // The listeners use NIO, but gRPC would load the epoll library that ZooKeeper brings, and Java 24 warns.
        System.setProperty("io.netty.transport.noNative", "true");
        // A caller could make the box sign again and again on one connection.
        System.setProperty("jdk.tls.rejectClientInitiatedRenegotiation", "true");
        // Not System.out, which hides a closed pipe.
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        System.exit(run(args, System.getenv(), System.in, out, new PrintWriter(System.err, true, UTF_8)));
    }

    static int run(String[] args, Map<String, String> environment, InputStream in, OutputStream out, PrintWriter err) {
        return new CommandLine(new Main(in, out, err))
                .setOut(new PrintWriter(out, true, UTF_8))
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setDefaultValueProvider(argument -> OptionParsers.fromEnvironment(argument, environment))
                .registerConverter(Duration.class, OptionParsers.converter(OptionParsers::duration))
                .registerConverter(Layout.class, OptionParsers.converter(Layout::parse))
                .registerConverter(InetSocketAddress.class, OptionParsers.converter(OptionParsers::address))
                .setExecutionStrategy(parsed -> execute(parsed, environment))
                .setParameterExceptionHandler(Main::onWrongArguments)
                .setExecutionExceptionHandler((failure, command, parsed) -> onFailure(failure, err))
                .execute(args);
    }

    /** The log's format is chosen first, so that a warning is in it too. */
    private static int execute(CommandLine.ParseResult parsed, Map<String, String> environment) {
        CommandLine main = parsed.commandSpec().commandLine();
        Logs.use(main.<Main>getCommand().logLevel);
        if (parsed.hasSubcommand() && parsed.subcommand().commandSpec().userObject() instanceof Serve serve) {
            Logs.use(serve.logFormat);
        }
        Environment.warnings(main, environment, parsed.originalArgs())
                .forEach(warning -> main.getErr().println(Logs.warning(warning)));
        return new CommandLine.RunLast().execute(parsed);
    }

    private static int onWrongArguments(ParameterException mistake, String[] args) {
        CommandLine command = mistake.getCommandLine();
        if (args.length == 0) {
            command.usage(command.getErr());
            return EXIT_USAGE;
        }
        command.getErr()
                .println("mintmark: " + OptionParsers.withoutPasswords(String.valueOf(mistake.getMessage()), args));
        CommandLine.UnmatchedArgumentException.printSuggestions(mistake, command.getErr());
        command.getErr().println("See: " + command.getCommandSpec().qualifiedName() + " --help");
        return EXIT_USAGE;
    }

    private static int onFailure(Exception failure, PrintWriter err) throws Exception {
        if (failure instanceof Output.Closed) {
            return 0;
        }
        boolean mistake = failure instanceof IllegalArgumentException;
        if (!(mistake
                || failure instanceof RegistryException
                || failure instanceof IdUnavailableException
                || failure instanceof IOException)) {
            throw failure;
        }
        err.println(Logs.fatalLine(failure));
        return mistake ? EXIT_USAGE : EXIT_FAILURE;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"mintmark " + Mintmark.version()};
        }
    }
}
