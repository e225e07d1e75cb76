package io.mintmark.cli;

import static java.util.Objects.requireNonNull;

import io.mintmark.store.RegistryUrl;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options as people write them. */
final class OptionParsers {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,3})?) ?(ms|s|m|h)");
    private static final Map<String, Integer> UNIT_MILLIS = Map.of("ms", 1, "s", 1000, "m", 60_000, "h", 3_600_000);
    private static final Pattern ADDRESS = Pattern.compile("(\\[[\\p{XDigit}:.]+]|[\\w.-]+):(\\d{1,5})");
    private static final Pattern NODE_IDS = Pattern.compile("(\\d{1,5})(?:-(\\d{1,5}))?");
    private static final Map<String, String> SWITCHES =
            Map.of("1", "true", "yes", "true", "on", "true", "0", "false", "no", "false", "off", "false");

    private OptionParsers() {}

    static Duration duration(String text) {
        Matcher parts = DURATION.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a duration; write it like 5ms, 30s, 10m or 1h");
        }
        return Duration.ofMillis(
                Math.round(Double.parseDouble(parts.group(1)) * requireNonNull(UNIT_MILLIS.get(parts.group(2)))));
    }

    /** One node id, or a range such as {@code 256-511}. */
    static IntStream nodeIds(String text) {
        Matcher parts = NODE_IDS.matcher(text.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a node id or a range; write it like 354 or 256-511");
        }
        int first = Integer.parseInt(parts.group(1));
        int last = parts.group(2) == null ? first : Integer.parseInt(parts.group(2));
        if (last < first) {
            throw new IllegalArgumentException("the range " + text + " ends before it begins; swap its ends");
        }
        return IntStream.rangeClosed(first, last);
    }

    /** The address is left unresolved, so that parsing never waits for the network. */
    static InetSocketAddress address(String text) {
        Matcher parts = ADDRESS.matcher(text.strip());
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not HOST:PORT with a port up to 65535; write it like 127.0.0.1:7410");
        }
        return InetSocketAddress.createUnresolved(parts.group(1), Integer.parseInt(parts.group(2)));
    }

    static @Nullable String fromEnvironment(ArgSpec argument, Map<String, String> environment) {
        // MINTMARK_VERSION is a likely name in a Dockerfile, and must not turn every command into --version.
        if (!(argument instanceof OptionSpec option) || option.usageHelp() || option.versionHelp()) {
            return null;
        }
        String value = environment.getOrDefault(Environment.nameOf(option), "").strip();
        if (value.isEmpty()) {
            return null;
        }
        return option.type() == boolean.class ? SWITCHES.getOrDefault(value.toLowerCase(Locale.ROOT), value) : value;
    }

    /** A message about wrong arguments repeats them, and one may be a registry's URL. */
    static String withoutPasswords(String message, String[] args) {
        String safe = message;
        for (String arg : args) {
            String value = arg.replaceFirst("^-[\\w-]*=", "");
            safe = safe.replace(value, new RegistryUrl(value).toString());
        }
        return safe;
    }

    static <T> CommandLine.ITypeConverter<T> converter(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        };
    }
}
