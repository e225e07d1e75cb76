package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.ReleasedProgram;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs that follow the first release's manual compile and run unchanged. */
class ReleasedProgramsIT {
    @TempDir
    Path folder;

    @Test
    void theLibrary() {
        assertThat(ReleasedProgram.run(folder, "library"))
                .containsSubsequence(
                        "ascending true, past true",
                        "serves [1]",
                        "reserved 600 true",
                        "ready true with [700], minted 10",
                        "gauge 1.0",
                        "refused no_lease",
                        "--lanes 0 is out of range");
    }

    @Test
    void theClient() {
        try (BoxProcess box =
                BoxProcess.start(folder, "--registry", "file:registry").ready()) {
            assertThat(ReleasedProgram.run(folder, "client", box.url(), "http://localhost:" + box.port()))
                    .contains("distinct true, batch 5");
        }
    }

    @Test
    void aStoreAndAProviderOfOnesOwn() {
        assertThat(ReleasedProgram.run(folder, "store"))
                .containsSubsequence("own store 0", "[a:1, b:2] red", "own scheme 1");
    }
}
