package io.mintmark.apps;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.Layout;
import io.mintmark.apps.fresh.Shop;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.Postgres;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A new application with Flyway on an empty PostgreSQL, with one dependency, one property and one annotation. */
class NewApplicationIT {
    private static final String THE_PROPERTY = "-Dmintmark.registry=datasource";
    private static final Pattern JAR_OF_OTHER_TESTS = Pattern.compile(
            ".*(liquibase|springdoc|swagger|web|http|reactor|netty|actuator|health|metrics|micrometer-(core|jakarta)"
                    + "|kotlin|h2|test|junit|mockito|blockhound|mysql|mariadb|zookeeper|validat).*\\.jar");

    private static final String CLASS_PATH = Stream.of(
                    System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry ->
                    !JAR_OF_OTHER_TESTS.matcher(new File(entry).getName()).matches())
            .collect(joining(File.pathSeparator));

    @AutoClose
    private static Postgres database;

    @TempDir
    Path folder;

    @BeforeAll
    static void startDatabase(@TempDir Path folder) throws IOException {
        database = new Postgres(folder);
    }

    @Test
    void itStartsAndInserts() {
        assertInsertedUnderALease(firstStart(CLASS_PATH, THE_PROPERTY), "aot=false");
    }

    @Test
    void itStartsAndInsertsUnderAotAndHasTheHintsForANativeImage() throws IOException {
        // As Boot's Maven and Gradle plug-ins do it.
        java(
                CLASS_PATH,
                "org.springframework.boot.SpringApplicationAotProcessor",
                Shop.class.getName(),
                "sources",
                "resources",
                "classes",
                "com.example",
                "shop");
        Path classes = Files.createDirectories(folder.resolve("classes"));
        String classPath = classes + File.pathSeparator + folder.resolve("resources") + File.pathSeparator + CLASS_PATH;
        String[] compile = Stream.concat(
                        Stream.of("-proc:none", "-parameters", "-cp", classPath, "-d", classes.toString()),
                        filesIn("sources").stream().map(Path::toString))
                .toArray(String[]::new);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, compile))
                .isZero();

        assertInsertedUnderALease(firstStart(classPath, THE_PROPERTY, "-Dspring.aot.enabled=true"), "aot=true");

        StringBuilder hints = new StringBuilder();
        for (Path file : filesIn("resources/META-INF/native-image")) {
            hints.append(Files.readString(file));
        }
        assertThat(hints)
                .contains(
                        "io.mintmark.jdbc.JdbcProvider",
                        "io.mintmark.store.StoreProvider",
                        "com.zaxxer.hikari.util.Credentials",
                        "\"maxPoolSize\"",
                        "\"targetDataSource\"");
    }

    /** Compares first starts with those of the same application without Mintmark's jars, which sets the ID itself. */
    @Test
    @EnabledIfSystemProperty(named = "starts", matches = "\\d+")
    void printTheTimeThatMintmarkAddsToTheFirstStart() {
        String withoutMintmark = Stream.of(CLASS_PATH.split(File.pathSeparator))
                .filter(entry -> !entry.matches(".*/(mintmark-[^/]*\\.jar|target/classes)"))
                .collect(joining(File.pathSeparator));
        List<Long> with = new ArrayList<>();
        List<Long> without = new ArrayList<>();
        for (int i = 0; i < Integer.getInteger("starts"); i++) {
            with.add(millisToInsert(firstStart(CLASS_PATH, THE_PROPERTY)));
            without.add(millisToInsert(firstStart(withoutMintmark, "-Did=1")));
        }
        with.sort(null);
        without.sort(null);
        System.out.printf(
                "ms from the JVM's start to the first row: %s with Mintmark, %s without; the medians differ by %d%n",
                with, without, with.get(with.size() / 2) - without.get(without.size() / 2));
    }

    private static long millisToInsert(String output) {
        return Long.parseLong(output.replaceFirst("(?s).*inserted .* after (\\d+) ms.*", "$1"));
    }

    private void assertInsertedUnderALease(String output, String mode) {
        String id = database.sql("SELECT id FROM purchase").get(0);
        assertThat(output).contains("inserted " + id + " " + mode);
        assertThat(database.sql("SELECT name FROM mintmark_registry"))
                .contains("node-" + Layout.DEFAULT.decode(Long.parseLong(id)).node());
    }

    private String firstStart(String classPath, String... options) {
        database.sql("DROP SCHEMA public CASCADE", "CREATE SCHEMA public");
        return java(
                classPath,
                Stream.concat(
                                Stream.of(options),
                                Stream.of("-Dspring.datasource.url=" + database.jdbcUrl(), Shop.class.getName()))
                        .toArray(String[]::new));
    }

    private String java(String classPath, String... arguments) {
        Stream<String> java = Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath);
        return Child.run(folder, Stream.concat(java, Stream.of(arguments)).toArray(String[]::new));
    }

    private List<Path> filesIn(String subfolder) throws IOException {
        try (Stream<Path> all = Files.walk(folder.resolve(subfolder))) {
            return all.filter(Files::isRegularFile).toList();
        }
    }
}
