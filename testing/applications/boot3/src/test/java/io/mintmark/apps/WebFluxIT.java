package io.mintmark.apps;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.jsontype.BasicPolymorphicTypeValidator;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.mintmark.IdSource;
import io.mintmark.Layout;
import io.mintmark.spring.IdAsString;
import io.mintmark.spring.MintmarkId;
import io.mintmark.testkit.Http;
import io.mintmark.testkit.Ports;
import io.swagger.v3.oas.annotations.media.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import reactor.blockhound.BlockHound;
import reactor.blockhound.BlockingOperationError;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A WebFlux application with springdoc, under BlockHound. */
class WebFluxIT {
    private static final long X = 2138787284382666759L;

    // Two IDs a millisecond, so that calls have to wait.
    private static final String LAYOUT = "time=41,node=10,sequence=1,epoch=2020-01-01T00:00:00Z";

    private static final String SHAPES = """
            {'one':X,'key':X,'array':[X],'boxed':[X],'grid':[[X]],'list':[X],'set':[X],'map':{'a':X},'groups':{'a':[X]},
            'arrays':[[X]],'optional':X,'optionalArray':[X],'optionalLong':X,'cents':7,'prices':[7],'amounts':[7]}""";
    private static final String KOTLIN = "{'id':X,'parent':X,'list':[X],'array':[X],'cents':7}";

    @AutoClose
    private static ConfigurableApplicationContext application;

    private static String url;

    public record Shapes(
            @IdAsString @Schema(description = "kept") long one,
            @MintmarkId Long key,

            @IdAsString @SuppressWarnings("ArrayRecordComponent")
            long[] array,

            @IdAsString @SuppressWarnings("ArrayRecordComponent")
            Long[] boxed,

            @IdAsString @SuppressWarnings("ArrayRecordComponent")
            long[][] grid,

            @IdAsString List<Long> list,
            @IdAsString Set<Long> set,
            @IdAsString Map<String, Long> map,
            @IdAsString Map<String, List<Long>> groups,
            @IdAsString List<long[]> arrays,
            @IdAsString Optional<Long> optional,
            @IdAsString Optional<long[]> optionalArray,
            @IdAsString OptionalLong optionalLong,
            long cents,
            List<Long> prices,
            @SuppressWarnings("ArrayRecordComponent") long[] amounts) {}

    @RestController
    static class Routes {
        private final IdSource ids;

        Routes(IdSource ids) {
            this.ids = ids;
        }

        @GetMapping("/blocking")
        public String blocking() {
            try {
                return ""
                        + LongStream.generate(ids::nextId).limit(500).distinct().count();
            } catch (BlockingOperationError e) {
                return e.getMessage();
            }
        }

        @GetMapping("/async")
        public Mono<String> async() {
            return Flux.range(0, 500)
                    .flatMap(index -> Mono.fromFuture(ids::nextIdAsync))
                    .distinct()
                    .count()
                    .map(String::valueOf);
        }

        @PostMapping("/Shapes")
        public Shapes shapes(@RequestBody Shapes shapes) {
            return shapes;
        }

        @PostMapping("/KotlinOrder")
        public KotlinOrder kotlin(@RequestBody KotlinOrder order) {
            return order;
        }
    }

    @BeforeAll
    static void start(@TempDir Path folder) {
        // Kotlin's reflection reads its jar at the first call.
        BlockHound.install(builder -> builder.allowBlockingCallsInside("java.util.zip.InflaterInputStream", "read"));
        int port = Ports.free();
        url = "http://127.0.0.1:" + port;
        application = SmallApplication.run(
                SmallApplication.with(Routes.class).web(WebApplicationType.REACTIVE),
                "server.port=" + port,
                "mintmark.registry=file:" + folder,
                "mintmark.layout=" + LAYOUT);
    }

    @Test
    void nextIdBlocksTheEventLoopAndNextIdAsyncDoesNot() {
        assertThat(Http.get(url + "/blocking").body()).contains("Blocking call");
        assertThat(Http.get(url + "/async").body()).isEqualTo("500");
    }

    @Test
    void theLayoutIsABean() {
        assertThat(application.getBean(Layout.class)).isEqualTo(Layout.parse(LAYOUT));
    }

    @ParameterizedTest
    @ValueSource(strings = {"" + X, "'" + X + "'"})
    void idsOfEveryShapeAreReadFromNumbersAndStringsAndWrittenAsStrings(String id) {
        Map.of("/Shapes", SHAPES, "/KotlinOrder", KOTLIN).forEach((route, json) -> {
            String request = json.replace("X", id).replace('\'', '"');
            assertThat(Http.send("POST", url + route, request, "Content-Type", "application/json")
                            .json())
                    .isEqualTo(withStrings(json));
        });
    }

    @Test
    void aMapperWithNoModulesWritesStringsToo() throws ReflectiveOperationException {
        KotlinOrder order = new KotlinOrder(X, X, List.of(X), new long[] {X}, 7);
        for (String name :
                List.of("com.fasterxml.jackson.databind.ObjectMapper", "tools.jackson.databind.ObjectMapper")) {
            // Only Boot 4 has Jackson 3.
            if (name.startsWith("com.") || ClassUtils.isPresent(name, null)) {
                Class<?> mapper = Class.forName(name);
                Object json = mapper.getMethod("writeValueAsString", Object.class)
                        .invoke(mapper.getConstructor().newInstance(), order);
                assertThat(JsonParser.parseString((String) json)).as(name).isEqualTo(withStrings(KOTLIN));
            }
        }
    }

    @Test
    void jacksonsOtherSettingsStillApply() throws JsonProcessingException {
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @SuppressWarnings("ArrayRecordComponent")
        record Cached(@IdAsString long[] none, @IdAsString List<long[]> some) {}
        ObjectMapper typing = new ObjectMapper()
                .activateDefaultTyping(
                        BasicPolymorphicTypeValidator.builder().build(),
                        ObjectMapper.DefaultTyping.OBJECT_AND_NON_CONCRETE);

        String json = typing.writeValueAsString(new Cached(new long[0], new ArrayList<>(List.of(new long[] {X}))));

        assertThat(JsonParser.parseString(json)).isEqualTo(withStrings("{some:['java.util.ArrayList',[[X]]]}"));
    }

    @ParameterizedTest
    @CsvSource({"Shapes, cents prices amounts", "KotlinOrder, cents"})
    void springdocDescribesIdsAsStringsAndOtherLongsAsIntegers(String type, String numbers) {
        JsonObject properties = propertiesOf(type);

        assertThat(properties.keySet()).contains("array", "cents");
        properties.asMap().forEach((name, schema) -> {
            boolean number = List.of(numbers.split(" ")).contains(name);
            assertThat(schema.toString())
                    .as(name)
                    .contains(number ? "integer" : "string")
                    .doesNotContain(number ? "string" : "integer");
        });
    }

    @Test
    void springdocKeepsTheDescriptionAndTheShape() {
        JsonObject properties = propertiesOf("Shapes");

        assertThat(properties.get("one")).isEqualTo(JsonParser.parseString("{type:string,description:kept}"));
        assertThat(properties.get("groups"))
                .isEqualTo(
                        JsonParser.parseString("{type:object,additionalProperties:{type:array,items:{type:string}}}"));
    }

    private static JsonObject propertiesOf(String type) {
        JsonObject json = Http.get(url + "/v3/api-docs").json();
        for (String member : List.of("components", "schemas", type, "properties")) {
            json = json.getAsJsonObject(member);
        }
        return json;
    }

    private static JsonElement withStrings(String json) {
        return JsonParser.parseString(json.replace("X", "'" + X + "'"));
    }
}
