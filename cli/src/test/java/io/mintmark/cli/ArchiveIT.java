package io.mintmark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The tar.gz, as a user unpacks it. */
@DisabledIfSystemProperty(named = "unchecked", matches = ".*", disabledReason = "-Dunchecked makes no archive")
class ArchiveIT {
    @Test
    void itServesFromAPathWithSpacesThroughASymlinkAndCompletesCommands(@TempDir Path folder) throws IOException {
        String release = System.getProperty("release");
        Path place = Files.createDirectory(folder.resolve("my programs"));
        Child.run(
                place,
                "tar",
                "-xzf",
                Path.of("target", release + ".tar.gz").toAbsolutePath().toString());
        Path link =
                Files.createSymbolicLink(folder.resolve("mintmark"), Path.of("my programs", release, "bin/mintmark"));

        int port = Ports.free();
        Child process = Child.start(
                folder,
                List.of(link.toString(), "serve", "--standalone", "--listen=127.0.0.1:" + port),
                Map.of(
                        "XDG_STATE_HOME",
                        folder.resolve("state").toString(),
                        "JAVA_HOME",
                        System.getProperty("java.home")));
        try (BoxProcess box = new BoxProcess(process, port).ready()) {
            assertThat(box.id()).isLessThan(box.id());
            process.terminate();
            assertThat(process.exitStatus()).isZero();
            assertThat(process.output()).contains("released node id").doesNotContain("WARN");
        }

        Child starved = Child.start(
                folder,
                List.of(link.toString(), "serve", "--registry=file:registry", "--listen=127.0.0.1:" + port),
                Map.of("JAVA_OPTS", "-Xmx3m"));
        assertThat(starved.exitStatus()).as("a full heap ends the server").isEqualTo(3);

        String complete =
                ". share/mintmark.bash; COMP_WORDS=(mintmark serve --stand); COMP_CWORD=2; COMP_LINE=${COMP_WORDS[*]};"
                        + " _complete_mintmark; echo \"${COMPREPLY[@]}\"";
        assertThat(Child.run(place.resolve(release), "bash", "-c", complete)).contains("--standalone");
    }
}
