package io.mintmark.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.testkit.ReleasedProgram;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReleasedApplicationIT {
    @Test
    void anApplicationThatFollowsTheFirstManualCompilesAndRunsUnchanged(@TempDir Path folder) {
        assertThat(ReleasedProgram.run(folder, "spring")).contains("saved with a later ID true");
    }
}
