package io.mintmark.inserts;

import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Inserts rows under each kind of key in turn, and prints the round, the name and the rows a second. The arguments are
 * the number of rounds, and of transactions in a turn.
 */
@SpringBootApplication
class Inserts {
    private static final int ROWS_PER_TRANSACTION = 1000;

    public static void main(String[] args) {
        try (ConfigurableApplicationContext beans = SpringApplication.run(Inserts.class, args)) {
            List<Contender<?>> contenders = Stream.of(
                            ThroughHibernate.contenders(beans),
                            ThroughJdbc.contenders(beans),
                            ThroughMyBatis.contenders(beans))
                    .flatMap(List::stream)
                    .toList();
            for (int round = 0; round < Integer.parseInt(args[0]); round++) {
                for (Contender<?> each : contenders) {
                    System.out.println("rate\t" + round + "\t" + each.name() + "\t"
                            + rowsPerSecond(each, Integer.parseInt(args[1])));
                }
            }
        }
    }

    private static double rowsPerSecond(Contender<?> contender, int transactions) {
        long startNanos = System.nanoTime();
        for (int i = 0; i < transactions; i++) {
            contender.insert(ROWS_PER_TRANSACTION);
        }
        return 1e9 * transactions * ROWS_PER_TRANSACTION / (System.nanoTime() - startNanos);
    }
}
