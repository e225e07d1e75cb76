package io.mintmark.spring;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import javax.sql.DataSource;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Decides whether a test gets the test-only source. Each way to it needs spring-test, which production does not have. */
final class TestRun {
    /** The bean that {@link TestRunMarker} adds to each context that Spring's test framework starts. */
    static final String MARKER_BEAN = "mintmarkTestRun";

    static final String SPRING_TEST_CLASS = "org.springframework.test.context.TestContext";
    private static final Set<String> EMBEDDED_DATABASES = Set.of("H2", "HSQL Database Engine", "Apache Derby");

    /** True if the property asks for it, or if a test names no source that could work. */
    static boolean usesTestOnlySource(MintmarkProperties properties, ConfigurableListableBeanFactory beans) {
        if (properties.testOnly()) {
            if (!ClassUtils.isPresent(SPRING_TEST_CLASS, beans.getBeanClassLoader())) {
                throw new SetUpException(
                        "mintmark.test-only=true can give duplicate IDs, and this is no test: spring-test is not on"
                                + " the class path",
                        "Move the property to src/test/resources. To run on one machine, set mintmark.standalone=true.");
            }
            return true;
        }
        if (!beans.containsBean(MARKER_BEAN)) {
            return false;
        }
        if (properties.namedSources().isEmpty()) {
            return true;
        }
        DataSource database = RegistryDataSource.choose(properties, beans);
        return database != null && isEmbedded(database);
    }

    private static boolean isEmbedded(DataSource database) {
        try (Connection connection = database.getConnection()) {
            return EMBEDDED_DATABASES.contains(connection.getMetaData().getDatabaseProductName());
        } catch (SQLException unreachable) {
            return false; // The registry connects next, and reports the cause.
        }
    }

    private TestRun() {}
}
