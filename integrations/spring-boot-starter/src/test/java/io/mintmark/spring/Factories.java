package io.mintmark.spring;

import com.baomidou.mybatisplus.core.toolkit.GlobalConfigUtils;
import com.baomidou.mybatisplus.core.toolkit.IdWorker;
import com.baomidou.mybatisplus.spring.MybatisSqlSessionFactoryBean;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.apache.ibatis.session.SqlSessionFactory;
import org.springframework.cloud.commons.util.InetUtils;
import org.springframework.cloud.commons.util.InetUtilsProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;

/** The ways in which applications set up MyBatis-Plus. */
final class Factories {
    /** Leaves the factory to MyBatis-Plus. */
    static class Automatic {}

    /** With this bean, MyBatis-Plus supplies a generator bean that derives its node id from the address. */
    static class SpringCloud {
        @Bean
        InetUtils inetUtils() {
            return new InetUtils(new InetUtilsProperties());
        }
    }

    static class HandMade {
        @Bean
        @Primary
        MybatisSqlSessionFactoryBean asFactoryBean(DataSource source) {
            return on(source);
        }

        @Bean
        SqlSessionFactory asFactory(DataSource source) throws Exception {
            return on(source).getObject();
        }

        @Bean
        MybatisSqlSessionFactoryBean thatNobodyAsksFor(DataSource source) {
            return on(source);
        }
    }

    /** Takes an ID before any factory is built. */
    static class MintsFirst {
        final long id = IdWorker.getId();
    }

    /** Takes IDs while the application starts. */
    static class MintsEarly {
        final List<Long> ids = new ArrayList<>();

        MintsEarly(SqlSessionFactory factory) {
            ids.add(IdWorker.getId());
            ids.add(Applications.insert(factory));
        }
    }

    static MybatisSqlSessionFactoryBean on(DataSource source) {
        MybatisSqlSessionFactoryBean factory = new MybatisSqlSessionFactoryBean();
        factory.setDataSource(source);
        factory.setGlobalConfig(GlobalConfigUtils.defaults().setBanner(false));
        return factory;
    }

    private Factories() {}
}
