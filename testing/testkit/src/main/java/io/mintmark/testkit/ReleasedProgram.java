package io.mintmark.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Compiles a program of {@code testing/released} against this JVM's class path, and runs it in a JVM of its own. */
public final class ReleasedProgram {
    private ReleasedProgram() {}

    /** Returns what the program printed. It must succeed. */
    public static String run(Path folder, String name, String... arguments) {
        Path source = Project.file("testing/released/" + name);
        Path bin = Path.of(System.getProperty("java.home"), "bin");
        String classPath =
                String.join(File.pathSeparator, ".", source.toString(), System.getProperty("java.class.path"));
        Child.run(folder, bin + "/javac", "-proc:none", "-cp", classPath, "-d", ".", source + "/Main.java");
        List<String> command = new ArrayList<>(
                List.of(bin + "/java", "-XX:TieredStopAtLevel=1", "-cp", classPath, "com.example.Main"));
        command.addAll(List.of(arguments));
        try (Child program = Child.start(folder, command, Map.of("XDG_STATE_HOME", folder.toString()))) {
            int status = program.exitStatus();
            assertThat(status).as("%s", program.output()).isZero();
            return program.output();
        }
    }
}
