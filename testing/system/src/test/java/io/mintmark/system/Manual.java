package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.testkit.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** A page of the manual, or a part of one, whose examples a test runs as they are written. */
record Manual(String text) {
    static Manual page(String name) throws IOException {
        return new Manual(Files.readString(Project.file("docs/" + name + ".md")));
    }

    Manual section(String header) {
        assertThat(text).contains("# " + header);
        return new Manual(text.split("# " + header, 2)[1].split("\n#", 2)[0]);
    }

    List<String> blocks(String language) {
        List<String> blocks = Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(text)
                .results()
                .map(block -> block.group(1))
                .toList();
        assertThat(blocks).isNotEmpty();
        return blocks;
    }
}
