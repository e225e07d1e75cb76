package io.mintmark.spring;

import java.lang.reflect.Method;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.ResolvableType;

/** Puts the {@link MyBatisFiller} into every factory bean, hand-made ones too, and checks their inserts at the start. */
final class MyBatisInstaller implements BeanPostProcessor, PriorityOrdered, SmartInitializingSingleton {
    private final MyBatisFiller filler;
    private final Queue<Configuration> configurations = new ConcurrentLinkedQueue<>();

    /** MyBatis calls an interceptor through a proxy. */
    static final class Hints implements RuntimeHintsRegistrar {
        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
            hints.proxies().registerJdkProxy(Executor.class);
            hints.reflection().registerType(Executor.class, MemberCategory.INVOKE_PUBLIC_METHODS);
        }
    }

    MyBatisInstaller(IdSourceBean ids) {
        this.filler = new MyBatisFiller(ids);
    }

    /** Before other post-processors, whose own dependencies may be factories. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof SqlSessionFactory factory && !configurations.contains(factory.getConfiguration())) {
            factory.getConfiguration().addInterceptor(filler);
            configurations.add(factory.getConfiguration());
        }
        return bean;
    }

    /** By now each mapper bean has added its statements. */
    @Override
    public void afterSingletonsInstantiated() {
        for (Configuration configuration : configurations) {
            for (Class<?> mapper : configuration.getMapperRegistry().getMappers()) {
                for (Method method : mapper.getMethods()) {
                    String id = mapper.getName() + "." + method.getName();
                    if (configuration.hasStatement(id, false)
                            && configuration.getMappedStatement(id, false).getSqlCommandType()
                                    == SqlCommandType.INSERT) {
                        for (int i = 0; i < method.getParameterCount(); i++) {
                            filler.check(ResolvableType.forMethodParameter(method, i, mapper));
                        }
                    }
                }
            }
        }
    }
}
