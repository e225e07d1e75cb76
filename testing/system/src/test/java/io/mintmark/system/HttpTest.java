package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import io.mintmark.IdFormat;
import io.mintmark.Layout;
import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.Http;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HttpTest {
    @AutoClose
    private BoxProcess box;

    @BeforeAll
    void serve(@TempDir Path folder) {
        box = BoxProcess.start(folder, "--registry", "file:registry", "--node-id", "17")
                .ready();
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET", "POST"})
    void anIdIsAStringThatNobodyMayCache(String method) {
        Http answer = Http.send(method, box.url() + "/v1/id", method.equals("POST") ? "{}" : "");
        assertThat(answer.body()).matches("\\{\"id\":\"\\d{19}\"}\n");
        assertThat(answer.headers())
                .containsEntry("Cache-Control", "no-store")
                .containsEntry("Content-Type", "application/json");
        assertThat(Layout.DEFAULT.decode(Long.parseLong(answer.text("id"))).node())
                .isEqualTo(17);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 10_000})
    void aBatchAscendsInBothForms(int count) {
        JsonArray json = box.get("/v1/ids?count=" + count).json().getAsJsonArray("ids");
        assertThat(json).allMatch(id -> id.getAsJsonPrimitive().isString());
        Stream<String> lines =
                box.get("/v1/ids?count=" + count, "Accept", "text/plain").body().lines();
        assertThat(Stream.concat(json.asList().stream().map(JsonElement::getAsString), lines)
                        .map(Long::valueOf)
                        .toList())
                .hasSize(2 * count)
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            application/json, text/plain, */*       | application/json
            Text/Plain; charset=utf-8               | text/plain
            application/json;q=0.5, text/plain      | text/plain
            text/plain;q=0                          | application/json
            text/html,*/*;q=0.8                     | application/json
            """)
    void textIsServedOnlyToThoseWhoPreferIt(String accept, String type) {
        assertThat(box.get("/v1/id", "Accept", accept).headers().get("Content-Type"))
                .startsWith(type);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2027-01-01",
                "2027-01-01T08:00+08:00",
                "2027-01-01+08:00:00%2B08",
                "2027-01-01+08:00&zone=+08:00"
            })
    void aRangeIsReadFromAQueryAsItIsTyped(String from) {
        assertThat(box.get("/v1/range?to=2027-01-02T00:00Z&from=" + from).body())
                .isEqualTo("{\"fromId\":\"2138787284382646272\",\"toId\":\"2139149672248246272\"}\n");
    }

    @Test
    void anIdIsDecoded() {
        assertThat(box.get("/v1/decode/2138787284382666759").body())
                .isEqualTo("""
                {"id":"2138787284382666759","time":"2027-01-01T00:00:00.000Z","unixMillis":1798761600000,\
                "datacenter":0,"node":5,"sequence":7,"base32":"%s"}
                """.formatted(IdFormat.BASE32.format(2138787284382666759L)));
        assertThat(box.get("/v1/decode/0123456789abc?layout=tsid").text("time")).isEqualTo("2020-04-15T22:31:02.458Z");
        assertThat(box.get("/v1/decode/0?layout=time=29,node=21,sequence=13,epoch=2016-09-20T00:00:00%2B08:00")
                        .text("time"))
                .isEqualTo("2016-09-19T16:00:00.000Z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GET    | /v1/ids                        | 400 | bad_request | 1 to 10000
            GET    | /v1/ids?count=0                | 400 | bad_request | 1 to 10000
            GET    | /v1/ids?count=10001            | 400 | bad_request | 1 to 10000
            GET    | /v1/ids?count=99999999999      | 400 | bad_request | 1 to 10000
            GET    | /v1/ids?count=1&count=2        | 400 | bad_request | more than once
            GET    | /v1/decode/9223372036854775808 | 400 | bad_request | the largest
            GET    | /v1/decode/%22%3Cb%3E          | 400 | bad_request | "<b>
            GET    | /v1/decode/1?layout=x          | 400 | bad_request | not a layout
            GET    | /v2/id                         | 404 | not_found   | /v1/id
            DELETE | /v1/id                         | 405 | bad_request | GET
            """)
    void aMistakeIsAProblemThatNamesItsCause(String method, String path, int status, String code, String cause) {
        Http answer = Http.send(method, box.url() + path, "");
        assertThat(answer.status()).isEqualTo(status);
        assertThat(answer.headers()).containsEntry("Content-Type", "application/problem+json");
        assertThat(answer.text("code")).isEqualTo(code);
        assertThat(answer.text("detail")).contains(cause);
    }

    @Test
    void theBoxDescribesItself() {
        assertThat(box.get("/livez").status()).isEqualTo(200);
        assertThat(box.get("/readyz").status()).isEqualTo(200);
        assertThat(box.get("/v1/status").body())
                .startsWith("{\"ready\":true,\"datacenter\":0,\"nodeIds\":[17],")
                .contains("\"layout\":\"mintmark\"")
                .containsPattern("\"registryId\":\"\\w{16}\"");
        assertThat(box.get("/metrics").body())
                .contains(
                        "\nmintmark_ids_total ",
                        "mintmark_refusals_total{reason=\"no_lease\"} 0",
                        "\nmintmark_lease_remaining_seconds ");
    }

    @Test
    void pipelinedRepliesKeepTheirOrderWhileTheMintWaits() throws IOException {
        try (Wire wire = new Wire(box.port())) {
            String pair =
                    "GET /v1/ids?count=10000 HTTP/1.1\r\n\r\nHEAD /livez HTTP/1.1\r\n\r\nGET /v1/id HTTP/1.1\r\n\r\n";
            String replies = wire.send(pair.repeat(20)).finish();
            assertThat(Pattern.compile("\"(\\d{19})\"")
                            .matcher(replies)
                            .results()
                            .map(id -> id.group(1))
                            .toList())
                    .hasSize(20 * 10_001)
                    .isSorted();
            assertThat(replies).doesNotContain("alive");
        }
    }

    @Test
    void connectionsCloseAndContinueAsAsked() throws IOException {
        try (Wire old = new Wire(box.port());
                Wire polite = new Wire(box.port())) {
            assertThat(old.send("GET /livez HTTP/1.0\r\n\r\n").untilClosed())
                    .contains("connection: close")
                    .endsWith("alive\n");
            polite.send("POST /v1/id HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n");
            assertThat(polite.until("\r\n\r\n")).startsWith("HTTP/1.1 100");
            assertThat(polite.send("{}").finish()).contains("{\"id\":");
        }
    }

    @Test
    void whatIsMalformedOrTooLargeIsRefusedAndCutOff() throws IOException {
        Map<String, String> requests = Map.of(
                "nonsense\r\n\r\n",
                "400",
                "GET /" + "a".repeat(5000) + " HTTP/1.1\r\n\r\n",
                "414",
                "GET /v1/id HTTP/1.1\r\nX: " + "a".repeat(17_000) + "\r\n\r\n",
                "431",
                "POST /v1/id HTTP/1.1\r\nContent-Length: 500000000\r\n\r\n",
                "413");
        for (Map.Entry<String, String> request : requests.entrySet()) {
            try (Wire wire = new Wire(box.port())) {
                assertThat(wire.send(request.getKey()).until("}\n"))
                        .startsWith("HTTP/1.1 " + request.getValue())
                        .contains("bad_request", "connection: close");
            }
        }
    }
}
