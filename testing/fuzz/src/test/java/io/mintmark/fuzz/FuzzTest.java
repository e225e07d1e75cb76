package io.mintmark.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.client.ResponseFuzzer;
import io.mintmark.server.resp.CommandFuzzer;
import io.mintmark.testkit.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each target on its examples and then, for {@code fuzz.seconds}, under Jazzer, which starts from those. An input
 * that fails is left in {@code target/fuzz/TARGET}.
 */
class FuzzTest {
    static Stream<Arguments> targets() {
        return Stream.of(
                Arguments.of(CommandFuzzer.class, CommandFuzzer.EXAMPLES),
                Arguments.of(ResponseFuzzer.class, ResponseFuzzer.EXAMPLES),
                Arguments.of(UrlFuzzer.class, UrlFuzzer.EXAMPLES),
                Arguments.of(LayoutFuzzer.class, LayoutFuzzer.EXAMPLES),
                Arguments.of(IdFuzzer.class, IdFuzzer.EXAMPLES),
                Arguments.of(RecordFuzzer.class, RecordFuzzer.EXAMPLES),
                Arguments.of(TimeFuzzer.class, TimeFuzzer.EXAMPLES),
                Arguments.of(ExportFuzzer.class, ExportFuzzer.EXAMPLES));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("targets")
    void theExamplesPass(Class<?> target, List<String> examples) throws ReflectiveOperationException {
        for (String example : examples) {
            target.getMethod("fuzzerTestOneInput", byte[].class).invoke(null, example.getBytes(UTF_8));
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("targets")
    @DisabledIfSystemProperty(named = "fuzz.seconds", matches = "0")
    @Timeout(value = 24, unit = TimeUnit.HOURS)
    void jazzerFindsNothing(Class<?> target, List<String> examples) throws IOException, InterruptedException {
        Path folder = Path.of("target", "fuzz", target.getSimpleName()).toAbsolutePath();
        Path corpus = Files.createDirectories(folder.resolve("corpus"));
        for (int i = 0; i < examples.size(); i++) {
            Files.writeString(corpus.resolve("example-" + i), examples.get(i));
        }
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + target.getName(),
                "--instrumentation_includes=io.mintmark.**",
                // Netty is not under test, and Jazzer 0.30's hook on Unsafe throws in it.
                "--custom_hook_excludes=io.netty.**",
                "-max_total_time=" + Integer.getInteger("fuzz.seconds", 20),
                "-max_len=8192",
                "-timeout=30",
                corpus.toString());
        try (Child jazzer = Child.start(folder, command, Map.of())) {
            while (jazzer.isAlive()) {
                Thread.sleep(200);
            }
            assertThat(jazzer.exitStatus()).as(jazzer::output).isZero();
            assertThat(jazzer.output().lines().filter(line -> line.matches("INFO: Seed: .*|Done \\d+ runs.*")))
                    .hasSize(2)
                    .allSatisfy(line -> System.out.println(target.getSimpleName() + ": " + line));
        }
    }
}
