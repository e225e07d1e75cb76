package io.mintmark.quarkus;

import io.mintmark.Mintmark;
import io.quarkus.arc.Unremovable;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.config.inject.ConfigProperty;

class Ids {
    @Produces
    @Singleton
    @Unremovable
    Mintmark open(@ConfigProperty(name = "ids.registry") String url) {
        return Mintmark.builder().registry(url).datacenter(0).create(true).open();
    }

    void close(@Disposes Mintmark ids) {
        ids.close();
    }
}
