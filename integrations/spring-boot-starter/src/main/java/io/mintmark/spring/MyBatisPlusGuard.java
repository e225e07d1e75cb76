package io.mintmark.spring;

import com.baomidou.mybatisplus.core.config.GlobalConfig;
import com.baomidou.mybatisplus.core.incrementer.DefaultIdentifierGenerator;
import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.toolkit.GlobalConfigUtils;
import com.baomidou.mybatisplus.core.toolkit.IdWorker;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.apache.commons.logging.LogFactory;
import org.apache.ibatis.session.SqlSessionFactory;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.core.PriorityOrdered;

/**
 * Keeps MyBatis-Plus on one generator. A factory that is built without one makes its own, and every build hands the
 * factory's generator to the static {@code IdWorker}. So this replaces the generator of each factory bean before
 * another bean can use it, and puts that of {@code IdWorker} back after each bean. What it took away tells whether a
 * generator has minted or is out of its reach; then the start fails.
 */
final class MyBatisPlusGuard
        implements BeanPostProcessor,
                PriorityOrdered,
                SmartInitializingSingleton,
                ApplicationListener<ApplicationReadyEvent> {
    private static final String GIVE_THE_BEAN =
            "inject the IdentifierGenerator bean, and put it into the factory's GlobalConfig before it is built.";

    private final ConfigurableListableBeanFactory beans;
    private final long startMillis;
    private final MyBatisPlusGenerator generator;
    private final MyBatisPlusInternals internals = new MyBatisPlusInternals();
    // These are judged only when all beans exist: a factory may reset IdWorker some beans before it is a bean itself.
    private final IdentityHashMap<IdentifierGenerator, String> takenFromFactories = new IdentityHashMap<>();
    private final IdentityHashMap<IdentifierGenerator, String> takenFromIdWorker = new IdentityHashMap<>();
    private volatile boolean ready;

    MyBatisPlusGuard(ConfigurableListableBeanFactory beans, long startMillis) {
        this.startMillis = startMillis;
        this.beans = beans;
        this.generator = new MyBatisPlusGenerator(beans);
        IdWorker.setIdentifierGenerator(generator);
    }

    /** Before other post-processors, whose own dependencies may mint. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof SqlSessionFactory factory) {
            adopt(factory, name);
        } else if (bean instanceof FactoryBean<?> maker && makesAFactory(maker)) {
            adopt(factoryOf(maker, name), name);
        }
        if (isIdWorkerReset()) {
            restoreIdWorker((ready ? "before or while" : "while") + " the bean '" + name + "' was created");
        }
        return bean;
    }

    @Override
    public void afterSingletonsInstantiated() {
        verify();
    }

    /** Runners come after the last bean. */
    @Override
    public void onApplicationEvent(ApplicationReadyEvent event) {
        if (event.getApplicationContext().getBeanFactory().equals(beans)) {
            if (isIdWorkerReset()) {
                restoreIdWorker("after the beans were created");
            }
            verify();
            ready = true;
        }
    }

    private void adopt(SqlSessionFactory factory, String name) {
        // So a bean that inserts while it is destroyed goes before the source of IDs.
        for (String each : beans.getBeanNamesForType(IdentifierGenerator.class, true, false)) {
            beans.registerDependentBean(each, name);
        }
        GlobalConfig config = GlobalConfigUtils.getGlobalConfig(factory.getConfiguration());
        IdentifierGenerator own = config.getIdentifierGenerator();
        config.setIdentifierGenerator(generator);
        if (own == null || own instanceof MyBatisPlusGenerator) {
            return;
        }
        if (own.equals(internals.generatorOfIdWorker())) {
            IdWorker.setIdentifierGenerator(generator);
        }
        if (ready) {
            verifyFactory(own, name);
        } else {
            synchronized (this) {
                takenFromFactories.put(own, name);
            }
        }
    }

    /** Another application context in this JVM has a generator of the same kind, which is as good. */
    private boolean isIdWorkerReset() {
        return !(internals.generatorOfIdWorker() instanceof MyBatisPlusGenerator);
    }

    private void restoreIdWorker(String when) {
        IdentifierGenerator other = internals.generatorOfIdWorker();
        IdWorker.setIdentifierGenerator(generator);
        if (!ready) {
            synchronized (this) {
                takenFromIdWorker.put(other, when);
            }
        } else if (!isTheBean(other)) {
            // The bean that is being created now need not be the cause, so it does not fail.
            LogFactory.getLog("io.mintmark").error(secondGenerator(when).getMessage());
        }
    }

    private void verify() {
        generator.bean(); // Outside the lock, as it can create beans.
        synchronized (this) {
            takenFromFactories.forEach(this::verifyFactory);
            takenFromIdWorker.forEach((other, when) -> {
                if (!isTheBean(other) && !takenFromFactories.containsKey(other)) {
                    throw secondGenerator(when);
                }
            });
        }
    }

    private void verifyFactory(IdentifierGenerator own, String name) {
        if (own instanceof DefaultIdentifierGenerator builtIn) {
            if (internals.hasMintedSince(startMillis, builtIn)) {
                throw new SetUpException(
                        "MyBatis-Plus's own generator made an ID while the SqlSessionFactory '" + name + "' was built",
                        "Take IDs only in other beans, or " + GIVE_THE_BEAN);
            }
        } else if (!isTheBean(own)) {
            throw new SetUpException(
                    "the SqlSessionFactory '" + name + "' has a generator of its own, "
                            + own.getClass().getName(),
                    "Remove it from the factory's GlobalConfig.");
        }
    }

    private boolean isTheBean(IdentifierGenerator other) {
        return other instanceof MyBatisPlusGenerator
                || other.equals(generator.bean().getBeanInstance());
    }

    private static SetUpException secondGenerator(String when) {
        return new SetUpException(
                "MyBatis-Plus's IdWorker was given a second generator " + when,
                "Remove every call of IdWorker.initSequence and IdWorker.setIdentifierGenerator. Make each"
                        + " SqlSessionFactory a bean, or " + GIVE_THE_BEAN);
    }

    private static boolean makesAFactory(FactoryBean<?> maker) {
        Class<?> type = maker.getObjectType();
        return type != null && SqlSessionFactory.class.isAssignableFrom(type) && maker.isSingleton();
    }

    /** It has built its factory by now, but Spring shows that to a post-processor only if somebody asks for it. */
    private static SqlSessionFactory factoryOf(FactoryBean<?> maker, String name) {
        try {
            return (SqlSessionFactory) Objects.requireNonNull(maker.getObject());
        } catch (Exception e) {
            throw new BeanCreationException(name, "cannot build the SqlSessionFactory", e);
        }
    }
}
