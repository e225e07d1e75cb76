package io.mintmark.spring;

import com.baomidou.mybatisplus.core.incrementer.DefaultIdentifierGenerator;
import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import io.mintmark.IdSource;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.NamedBeanHolder;

/**
 * Stands for the {@code IdentifierGenerator} bean, which it looks up at the first use. So it can be handed out before
 * that bean and its database exist.
 */
final class MyBatisPlusGenerator implements IdentifierGenerator {
    private final ConfigurableListableBeanFactory beans;
    private volatile @Nullable NamedBeanHolder<IdentifierGenerator> found;

    MyBatisPlusGenerator(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Number nextId(@Nullable Object entity) {
        return bean().getBeanInstance().nextId(entity);
    }

    @Override
    public boolean assignId(@Nullable Object id) {
        return bean().getBeanInstance().assignId(id);
    }

    @Override
    public String nextUUID(@Nullable Object entity) {
        return bean().getBeanInstance().nextUUID(entity);
    }

    /** Fails if the bean is the application's own and has nothing to do with Mintmark. */
    NamedBeanHolder<IdentifierGenerator> bean() {
        NamedBeanHolder<IdentifierGenerator> bean = found;
        if (bean == null) {
            bean = beans.resolveNamedBean(IdentifierGenerator.class);
            if (bean.getBeanInstance() instanceof DefaultIdentifierGenerator
                    || !(bean.getBeanInstance() instanceof IdSource || isGivenIds(bean.getBeanName(), beans))) {
                throw new SetUpException(
                        "the IdentifierGenerator bean '" + bean.getBeanName() + "' does not take its IDs from Mintmark",
                        "Remove it, or inject IdSource into it and return those IDs. To leave MyBatis-Plus alone, set"
                                + " spring.autoconfigure.exclude="
                                + MintmarkMyBatisPlusAutoConfiguration.class.getName() + ".");
            }
            found = bean;
        }
        return bean;
    }

    private static boolean isGivenIds(String name, ConfigurableListableBeanFactory beans) {
        if (!beans.containsLocalBean(name)
                && beans.getParentBeanFactory() instanceof ConfigurableListableBeanFactory parent) {
            return isGivenIds(name, parent);
        }
        return Stream.of(beans.getDependenciesForBean(name))
                .anyMatch(each -> beans.containsBean(each) && beans.isTypeMatch(each, IdSource.class));
    }
}
