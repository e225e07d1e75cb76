package io.mintmark.system;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** The shape of all published modules. It is checked here because the command line depends on them all. */
class ArchitectureTest {
    private static final String[] CORE_INTERNALS = {
        "io.mintmark.internal.clock",
        "io.mintmark.internal.mint",
        "io.mintmark.internal.lease",
        "io.mintmark.internal.box",
        "io.mintmark.internal.file"
    };
    private static final String[] ADAPTERS = {
        "io.mintmark.pem",
        "io.mintmark.etcd",
        "io.mintmark.jdbc",
        "io.mintmark.zookeeper",
        "io.mintmark.kubernetes",
        "io.mintmark.micrometer",
        "io.mintmark.client",
        "io.mintmark.server..",
        "io.mintmark.cli..",
        "io.mintmark.v1"
    };
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("testkit"))
            .importPackages("io.mintmark");

    @Test
    void adaptersUseOnlyWhatCoreExports() {
        noClasses()
                .that()
                .resideInAnyPackage(ADAPTERS)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(CORE_INTERNALS)
                .check(CLASSES);
    }

    @Test
    void coreNeedsOnlyTheJdk() {
        noClasses()
                .that()
                .resideOutsideOfPackages(ADAPTERS)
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
                .resideInAnyPackage(CORE_INTERNALS)
                .should()
                .dependOnClassesThat()
                .haveNameMatching("io\\.mintmark\\.(Mintmark.*|Registry(\\$.*)?)")
                .check(CLASSES);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.mintmark.internal.(*)").should().beFreeOfCycles().check(CLASSES);
        slices().matching("io.mintmark.server.(*)").should().beFreeOfCycles().check(CLASSES);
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
                .resideOutsideOfPackages(ADAPTERS)
                .should()
                .accessTargetWhere(
                        describe("reads the monotonic clock", access -> is(access, "java\\.lang\\.System\\.nanoTime")))
                .check(CLASSES);
    }

    private static boolean is(JavaAccess<?> access, String pattern) {
        return (access.getTargetOwner().getName() + "." + access.getName()).matches(pattern);
    }
}
