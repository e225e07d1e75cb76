package io.mintmark.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.spring.MintmarkAutoConfiguration;
import io.mintmark.spring.MintmarkPersistenceAutoConfiguration;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.core.type.classreading.SimpleMetadataReaderFactory;

/** In a slice without the starter, such as {@code @DataJdbcTest}, the annotation would be ignored. */
class TestSlicesTest {
    @ParameterizedTest
    @ValueSource(strings = {"DataJdbc", "DataR2dbc", "DataMongo", "Mybatis"})
    void aSliceIncludesTheStarter(String slice) throws IOException, ClassNotFoundException {
        // The annotation's package depends on the version of Boot.
        Resource file = new PathMatchingResourcePatternResolver()
                .getResources("classpath*:org/**/AutoConfigure" + slice + ".class")[0];
        String annotation = new SimpleMetadataReaderFactory()
                .getMetadataReader(file)
                .getClassMetadata()
                .getClassName();

        assertThat(ImportCandidates.load(Class.forName(annotation), null))
                .contains(
                        MintmarkAutoConfiguration.class.getName(),
                        MintmarkPersistenceAutoConfiguration.class.getName());
    }
}
