package io.mintmark.quarkus;

import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.annotations.QuarkusMain;
import jakarta.persistence.EntityManager;

/** Inserts one purchase for each argument, with that ID; 0 leaves it unset. */
@QuarkusMain
public class Shop implements QuarkusApplication {
    private final EntityManager entities;

    Shop(EntityManager entities) {
        this.entities = entities;
    }

    @Override
    public int run(String... ids) {
        for (String id : ids) {
            Purchase purchase = new Purchase();
            purchase.id = Long.parseLong(id);
            QuarkusTransaction.requiringNew().run(() -> entities.persist(purchase));
        }
        return 0;
    }
}
