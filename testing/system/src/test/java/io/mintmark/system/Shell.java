package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.testkit.Child;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs the manual's commands. */
final class Shell {
    private Shell() {}

    /** Runs commands that must succeed, with {@code mintmark} defined, and returns what they printed. */
    static String run(Path folder, String commands, Map<String, String> variables) {
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("JAVA", System.getProperty("java.home") + "/bin/java");
        environment.put("CLASSPATH", System.getProperty("java.class.path"));
        String script = "mintmark() { \"$JAVA\" io.mintmark.cli.Main \"$@\"; }\n" + commands;
        try (Child shell = Child.start(folder, List.of("sh", "-ec", script), environment)) {
            assertThat(shell.exitStatus()).as(() -> commands + shell.output()).isZero();
            return shell.output();
        }
    }
}
