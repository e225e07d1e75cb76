package io.mintmark.hibernate;

import io.mintmark.IdSource;
import org.hibernate.engine.config.spi.ConfigurationService;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.resource.beans.container.spi.BeanContainer;
import org.hibernate.resource.beans.spi.BeanInstanceProducer;
import org.hibernate.resource.beans.spi.ManagedBeanRegistry;
import org.hibernate.service.ServiceRegistry;

/** Finds a factory's source of IDs: in its settings, or else among the beans of Spring or CDI. */
final class IdSourceLookup implements BeanContainer.LifecycleOptions, BeanInstanceProducer {
    private IdSourceLookup() {}

    static IdSource find(SessionFactoryImplementor factory) {
        ServiceRegistry services = factory.getServiceRegistry();
        Object setting = services.requireService(ConfigurationService.class)
                .getSettings()
                .get(MintmarkId.ID_SOURCE);
        if (setting instanceof IdSource ids) {
            return ids;
        }
        if (setting != null) {
            throw new IllegalStateException("The setting " + MintmarkId.ID_SOURCE + " is a "
                    + setting.getClass().getName() + ". Set it to the IdSource object itself.");
        }
        BeanContainer beans = services.requireService(ManagedBeanRegistry.class).getBeanContainer();
        if (beans == null) {
            throw notFound();
        }
        IdSourceLookup lookup = new IdSourceLookup();
        return beans.getBean(IdSource.class, lookup, lookup).getBeanInstance();
    }

    @Override
    public boolean canUseCachedReferences() {
        return true;
    }

    /** Asks for the application's bean, and not for a new one. That needs no injection, so it works under AOT. */
    @Override
    public boolean useJpaCompliantCreation() {
        return false;
    }

    /** The container calls this when it has no such bean. */
    @Override
    public <B> B produceBeanInstance(Class<B> type) {
        throw notFound();
    }

    @Override
    public <B> B produceBeanInstance(String name, Class<B> type) {
        throw notFound();
    }

    private static IllegalStateException notFound() {
        return new IllegalStateException("@MintmarkId found no IdSource. Put one into Hibernate's setting "
                + MintmarkId.ID_SOURCE + ". Where Hibernate has a bean container, exactly one IdSource bean also works;"
                + " in Quarkus, mark its producer @Unremovable.");
    }
}
