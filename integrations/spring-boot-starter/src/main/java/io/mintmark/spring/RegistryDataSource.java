package io.mintmark.spring;

import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.NamedBeanHolder;

/** Chooses the {@code DataSource} bean that keeps the registry. */
final class RegistryDataSource {
    static final String IDS_BEAN = "mintmarkIds";
    private static final String REMEDY = "Set mintmark.datasource=NAME to a DataSource bean that leads to the same"
            + " database and schema in every instance, or set mintmark.registry=jdbc:... and mintmark.datacenter=0.";

    /** Null if the registry is elsewhere. */
    static @Nullable DataSource choose(MintmarkProperties properties, ConfigurableListableBeanFactory beans) {
        String name = properties.dataSourceName();
        if (!properties.usesDataSource()) {
            // A profile for tests takes back only mintmark.registry, and has no registry that could be the wrong one.
            String unused = properties.dataSourceSetting();
            if (unused != null && !properties.standalone()) {
                throw new SetUpException(
                        unused + " has no effect, as the IDs come from elsewhere",
                        "Remove it, or set mintmark.registry=datasource.");
            }
            return null;
        }
        NamedBeanHolder<DataSource> chosen = name != null ? named(name, beans) : main(beans);
        Class<?> router = new RouterFinder(beans).find(chosen.getBeanInstance());
        if (router != null) {
            throw new SetUpException(
                    "the DataSource '" + chosen.getBeanName() + "' chooses among databases (" + router.getName()
                            + "), so each could get a registry of its own, and two registries hand out the same IDs",
                    remedy(beans));
        }
        // So the lease is released before the pool closes.
        beans.registerDependentBean(chosen.getBeanName(), IDS_BEAN);
        return chosen.getBeanInstance();
    }

    private static NamedBeanHolder<DataSource> named(String name, ConfigurableListableBeanFactory beans) {
        if (!beans.containsBean(name) || !(beans.getBean(name) instanceof DataSource source)) {
            throw new SetUpException("mintmark.datasource=" + name + " names no DataSource bean", remedy(beans));
        }
        return new NamedBeanHolder<>(name, source);
    }

    private static NamedBeanHolder<DataSource> main(ConfigurableListableBeanFactory beans) {
        try {
            return beans.resolveNamedBean(DataSource.class);
        } catch (NoSuchBeanDefinitionException noneOrSeveral) {
            String problem = "mintmark.registry=datasource needs one DataSource bean, or a @Primary one";
            throw names(beans).isEmpty() ? new SetUpException(problem) : new SetUpException(problem, remedy(beans));
        }
    }

    private static String remedy(ConfigurableListableBeanFactory beans) {
        return REMEDY + " The DataSource beans are " + names(beans) + ".";
    }

    private static List<String> names(ConfigurableListableBeanFactory beans) {
        return List.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, DataSource.class));
    }

    private RegistryDataSource() {}
}
