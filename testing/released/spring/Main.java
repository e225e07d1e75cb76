package com.example;

import io.mintmark.Alarm;
import io.mintmark.IdSource;
import io.mintmark.spring.IdAsString;
import io.mintmark.spring.MintmarkId;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.EventListener;

@SpringBootApplication
public class Main {
    public static void main(String[] args) {
        try (ConfigurableApplicationContext context = SpringApplication.run(
                Main.class,
                "--spring.main.web-application-type=none",
                "--mintmark.standalone=true",
                "--mintmark.registry=",
                "--mintmark.lanes=2")) {
            Purchase purchase = new Purchase();
            purchase.customerId = context.getBean(IdSource.class).nextId();
            EntityManager entities = context.getBean(EntityManagerFactory.class).createEntityManager();
            entities.getTransaction().begin();
            entities.persist(purchase);
            entities.getTransaction().commit();
            System.out.println("saved with a later ID " + (purchase.id > purchase.customerId));
        }
    }

    @EventListener
    void onAlarm(Alarm alarm) {
        System.out.println(alarm.kind() + " " + alarm.message());
    }
}

@Entity
class Purchase {
    @Id @MintmarkId Long id;
    @IdAsString Long customerId;
}
