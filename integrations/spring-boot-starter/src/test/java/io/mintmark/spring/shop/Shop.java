package io.mintmark.spring.shop;

import com.baomidou.mybatisplus.annotation.TableId;
import com.baomidou.mybatisplus.annotation.TableName;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import io.mintmark.Alarm;
import io.mintmark.spring.IdAsString;
import io.mintmark.spring.MintmarkId;
import io.mintmark.testkit.Await;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.apache.ibatis.annotations.Mapper;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.event.EventListener;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** An application as a user writes it, with routes that let a test hold it in any state. */
@SpringBootApplication
@RestController
public class Shop {
    public static final String TABLES = """
            CREATE TABLE purchase (id bigint PRIMARY KEY, cents bigint, customer bigint);
            CREATE TABLE line (id bigint PRIMARY KEY);
            CREATE TABLE note (id bigint PRIMARY KEY)""";

    @Entity(name = "purchase")
    public static class Purchase {
        @Id
        @MintmarkId
        public Long id;

        public long cents = 250;

        @IdAsString
        public Long customer;
    }

    @Entity(name = "line")
    public static class Line {
        @Id
        @io.mintmark.hibernate.MintmarkId
        public long id;
    }

    @TableName("note")
    public static class Note {
        @TableId
        @IdAsString
        public Long id;
    }

    @Mapper
    public interface Notes extends BaseMapper<Note> {}

    public record Basket(@IdAsString long id, @IdAsString List<Long> purchases, long cents) {}

    public final List<Alarm> alarms = new CopyOnWriteArrayList<>();
    public final CountDownLatch letGo = new CountDownLatch(1);

    @Autowired
    private EntityManager entities;

    @Autowired
    private TransactionTemplate transactions;

    @Autowired
    private Notes notes;

    public static void main(String[] args) {
        SpringApplication.run(Shop.class, args);
    }

    @EventListener
    void onAlarm(Alarm alarm) {
        alarms.add(alarm);
    }

    @PostMapping("/purchases")
    public Purchase purchases(@RequestParam("count") int count) {
        return transactions.execute(status -> {
            List<Purchase> purchases =
                    Stream.generate(Purchase::new).limit(count).toList();
            purchases.forEach(entities::persist);
            return purchases.get(0);
        });
    }

    @PostMapping("/lines")
    public Line line() {
        Line line = new Line();
        transactions.executeWithoutResult(status -> entities.persist(line));
        return line;
    }

    @PostMapping("/notes")
    public Note note() {
        Note note = new Note();
        transactions.executeWithoutResult(status -> notes.insert(note));
        return note;
    }

    @PostMapping("/echo/purchase")
    public Purchase echo(@RequestBody Purchase purchase) {
        return purchase;
    }

    @PostMapping("/echo/basket")
    public Basket echo(@RequestBody Basket basket) {
        return basket;
    }

    /** Holds a connection in a transaction until it is let go, and then rolls back. */
    @PostMapping("/hold")
    public void hold() {
        transactions.executeWithoutResult(status -> {
            entities.persist(new Purchase());
            entities.flush();
            Await.until("the test lets go", () -> letGo.getCount() == 0);
            status.setRollbackOnly();
        });
    }

    /** Asks for its ID only once the file exists. */
    @PostMapping("/slow")
    public Purchase slow(@RequestParam("until") String file) {
        System.out.println("a slow request is under way");
        Await.until("the file exists", () -> Files.exists(Path.of(file)));
        return purchases(1);
    }
}
