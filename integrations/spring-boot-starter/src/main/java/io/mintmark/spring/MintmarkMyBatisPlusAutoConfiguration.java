package io.mintmark.spring;

import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import io.mintmark.IdSource;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Has MyBatis-Plus take all its IDs from the {@link IdSource}. Exclude it to leave MyBatis-Plus alone. */
@AutoConfiguration(
        after = MintmarkAutoConfiguration.class,
        beforeName = "com.baomidou.mybatisplus.autoconfigure.IdentifierGeneratorAutoConfiguration")
@ConditionalOnMintmarkEnabled
@ConditionalOnClass(IdentifierGenerator.class)
public final class MintmarkMyBatisPlusAutoConfiguration {
    @Bean
    @ConditionalOnMissingBean
    IdentifierGenerator mintmarkIdentifierGenerator(IdSource ids) {
        return entity -> ids.nextId();
    }

    @Bean
    static MyBatisPlusGuard mintmarkMyBatisPlusGuard(ConfigurableApplicationContext context) {
        return new MyBatisPlusGuard(context.getBeanFactory(), context.getStartupDate());
    }
}
