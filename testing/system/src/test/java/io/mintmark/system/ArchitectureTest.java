package io.mintmark.system;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import io.mintmark.testkit.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The shape of all published modules. It is checked here because the command line depends on them all. */
class ArchitectureTest {
    /** Every other package is an adapter, so a new module is held to the rules with no change here. */
    private static final String[] CORE = {"io.mintmark", "io.mintmark.store", "io.mintmark.internal.."};

    /** What a user opens and closes, and its builder. The rest of the API's package is values and interfaces. */
    private static final DescribedPredicate<JavaClass> ENTRY_POINTS = describe(
            "are entry points of the API",
            type -> type.getPackageName().equals("io.mintmark")
                    && (type.isAssignableTo(AutoCloseable.class)
                            || type.getSimpleName().matches("Builder|Backfill")));

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("testkit"))
            .importPackages("io.mintmark");

    @Test
    void adaptersUseOnlyWhatCoreExports() {
        noClasses()
                .that()
                .resideOutsideOfPackages(CORE)
                .should()
                .dependOnClassesThat(resideInAPackage("io.mintmark.internal..")
                        .and(resideOutsideOfPackage("io.mintmark.internal.net")))
                .check(CLASSES);
    }

    /** Integrations are not all on this class path, so their sources are read. */
    @Test
    void integrationsImportNoInternals() throws IOException {
        try (Stream<Path> files = Files.walk(Project.file("integrations"))) {
            assertThat(files.filter(file -> file.toString().matches(".*/src/main/.*\\.java")))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file).content(UTF_8).doesNotContain("io.mintmark.internal"));
        }
    }

    @Test
    void coreNeedsOnlyTheJdk() {
        noClasses()
                .that()
                .resideInAnyPackage(CORE)
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages("io.mintmark..", "java..", "javax.net.ssl", "org.jspecify..")
                .check(CLASSES);
    }

    @Test
    void theMintKnowsNothingOfLeasesAndStores() {
        noClasses()
                .that()
                .resideInAPackage("io.mintmark.internal.mint")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.mintmark.internal.lease", "io.mintmark.store")
                .check(CLASSES);
    }

    @Test
    void theLeaseLogicHasNoThreadsNoIoAndNoChanceOfItsOwn() {
        noClasses()
                .that()
                .resideInAPackage("io.mintmark.internal.lease")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.(io|nio|net|security)\\..*|java\\.lang\\.Thread|java\\.util\\.(Random|concurrent\\.(?!TimeUnit).*)")
                .check(CLASSES);
    }

    @Test
    void internalsUseTheApisValuesButNotItsEntryPoints() {
        noClasses()
                .that()
                .resideInAnyPackage("io.mintmark.internal..", "io.mintmark.store")
                .should()
                .dependOnClassesThat(ENTRY_POINTS)
                .check(CLASSES);
    }

    /** The API's package is two layers: its entry points are above the internals, and its values below them. */
    @Test
    void packagesFormNoCycle() {
        SliceAssignment layers = new SliceAssignment() {
            @Override
            public SliceIdentifier getIdentifierOf(JavaClass type) {
                String name = type.getPackageName().replace("io.mintmark.internal.result", "io.mintmark");
                if (!name.startsWith("io.mintmark")) {
                    return SliceIdentifier.ignore();
                }
                return SliceIdentifier.of(ENTRY_POINTS.test(type) ? "entry points" : name);
            }

            @Override
            public String getDescription() {
                return "packages";
            }
        };
        slices().assignedFrom(layers).should().beFreeOfCycles().check(CLASSES);
    }

    /** Two that mint nothing also read it: one ages prefetched IDs across a suspend, one judges whether an ID is late. */
    @Test
    void oneClassReadsTheWallClock() {
        noClasses()
                .that()
                .doNotHaveSimpleName("SystemClock")
                .and()
                .haveNameNotMatching("io\\.mintmark\\.(client\\.Prefetch.*|server\\.service\\.ExplainedId)")
                .should()
                .accessTargetWhere(
                        describe(
                                "reads the wall clock",
                                access -> is(
                                        access,
                                        "java\\.lang\\.System\\.currentTimeMillis|java\\.time\\..*\\.(now|system.*)|java\\.util\\.(Date|Calendar)\\.(?!toInstant).*")))
                .check(CLASSES);
    }

    /** An adapter may time its own network calls. */
    @Test
    void inCoreOneClassReadsTheMonotonicClock() {
        noClasses()
                .that()
                .doNotHaveSimpleName("SystemClock")
                .and()
                .resideInAnyPackage(CORE)
                .should()
                .accessTargetWhere(
                        describe("reads the monotonic clock", access -> is(access, "java\\.lang\\.System\\.nanoTime")))
                .check(CLASSES);
    }

    private static boolean is(JavaAccess<?> access, String pattern) {
        return (access.getTargetOwner().getName() + "." + access.getName()).matches(pattern);
    }
}
