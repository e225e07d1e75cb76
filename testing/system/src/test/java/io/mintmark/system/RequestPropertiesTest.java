package io.mintmark.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.Scratch;
import java.io.IOException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

class RequestPropertiesTest {
    private static Scratch scratch;
    private static BoxProcess box;

    @BeforeContainer
    static void serve() throws IOException {
        scratch = Scratch.create();
        box = BoxProcess.start(scratch.folder(), "--registry", "file:registry").ready();
    }

    @AfterContainer
    static void stop() throws IOException {
        box.close();
        scratch.close();
    }

    @Provide
    Arbitrary<String> pieces() {
        Arbitrary<String> known = Arbitraries.of(
                "/v1/id",
                "/v1/ids?count=",
                "/v1/decode/",
                "?layout=",
                "&count=",
                "1",
                "10000",
                "7ZZZZZZZZZZZZ",
                "%",
                "%zz",
                "%00",
                "%0d%0a",
                "+",
                ";",
                "#",
                "text/plain",
                ";q=",
                ",");
        return Arbitraries.frequencyOf(
                        Tuple.of(4, known),
                        Tuple.of(
                                1,
                                Arbitraries.strings()
                                        .withCharRange('!', '\u00ff')
                                        .ofMaxLength(6)))
                .list()
                .ofMinSize(1)
                .ofMaxSize(4)
                .map(parts -> String.join("", parts));
    }

    @Property
    void anyTargetGetsAnAnswerOrADocumentedProblem(@ForAll("pieces") String target, @ForAll("pieces") String accept)
            throws IOException {
        try (Wire wire = new Wire(box.port())) {
            String reply = wire.send("GET " + target + " HTTP/1.1\r\nAccept: " + accept + "\r\n\r\n")
                    .finish();
            assertThat(reply).matches("(?s)HTTP/1.1 (200|400|404) .*");
            if (!reply.startsWith("HTTP/1.1 200")) {
                JsonObject problem = JsonParser.parseString(reply.substring(reply.indexOf("\r\n\r\n")))
                        .getAsJsonObject();
                assertThat(problem.get("code").getAsString()).isIn("bad_request", "not_found");
            }
        }
    }

    @Property
    void anyBytesGetAProblemOrAClosedConnection(@ForAll byte[] bytes) throws IOException {
        try (Wire wire = new Wire(box.port())) {
            assertThat(wire.send(new String(bytes, ISO_8859_1)).finish()).matches("(?s)(HTTP/1.1 4\\d\\d .*)?");
        }
        assertThat(box.process().output()).doesNotContain("ERROR", "WARN");
    }
}
