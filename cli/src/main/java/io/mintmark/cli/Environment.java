package io.mintmark.cli;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** The names of options as environment variables. */
final class Environment {
    private static final String PREFIX = "MINTMARK_";

    private Environment() {}

    static String nameOf(OptionSpec option) {
        return PREFIX + option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
    }

    /** A warning for each variable that looks like an option, and is none of any command. It never shows a value. */
    static List<String> warnings(CommandLine main, Map<String, String> environment, List<String> args) {
        Set<String> known = main.getSubcommands().values().stream()
                .flatMap(command -> command.getCommandSpec().options().stream())
                .map(Environment::nameOf)
                .collect(Collectors.toCollection(TreeSet::new));
        // A URL may name a variable as its password-env.
        String said =
                Stream.concat(args.stream(), environment.values().stream()).collect(Collectors.joining(" "));
        return environment.keySet().stream()
                .filter(name ->
                        name.startsWith(PREFIX) && !known.contains(name) && !said.contains("password-env=" + name))
                .sorted()
                .map(name -> name + " is no option, and is ignored; the nearest is "
                        + known.stream()
                                .max(Comparator.comparingDouble(option -> likeness(name, option)))
                                .orElseThrow())
                .toList();
    }

    /** The share of their pairs of letters that two names have in common. */
    private static double likeness(String one, String other) {
        Set<String> pairs = pairsOf(one);
        Set<String> others = pairsOf(other);
        return (double) pairs.stream().filter(others::contains).count() / (pairs.size() + others.size());
    }

    private static Set<String> pairsOf(String name) {
        return IntStream.range(PREFIX.length() - 1, name.length() - 1)
                .mapToObj(at -> name.substring(at, at + 2))
                .collect(Collectors.toSet());
    }
}
