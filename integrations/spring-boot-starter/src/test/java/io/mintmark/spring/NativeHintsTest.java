package io.mintmark.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.baomidou.mybatisplus.core.incrementer.DefaultIdentifierGenerator;
import com.baomidou.mybatisplus.core.toolkit.IdWorker;
import com.baomidou.mybatisplus.core.toolkit.Sequence;
import com.zaxxer.hikari.HikariConfig;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.aot.hint.FieldHint;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

class NativeHintsTest {
    @Test
    void eachFieldThatIsReadByReflectionHasAHint() {
        DefaultListableBeanFactory beans = new DefaultListableBeanFactory();
        beans.registerBeanDefinition("own", new RootBeanDefinition(SingleConnectionDataSource.class));
        RuntimeHints hints = new RuntimeHints();

        NativeHints.register(hints, beans);

        Map.of(
                        IdWorker.class, "IDENTIFIER_GENERATOR",
                        DefaultIdentifierGenerator.class, "sequence",
                        Sequence.class, "lastTimestamp",
                        HikariConfig.class, "jdbcUrl",
                        SingleConnectionDataSource.class, "target")
                .forEach((type, field) -> assertThat(
                                hints.reflection().getTypeHint(type).fields())
                        .map(FieldHint::getName)
                        .contains(field));
    }
}
