package io.mintmark.inserts;

import io.mintmark.spring.MintmarkId;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.transaction.support.TransactionTemplate;

/** Saves a list with Spring Data JDBC, which batches the inserts. */
final class ThroughJdbc {
    /** The sequence is the column's default, so the keys cost no further round trip. */
    @Table("jdbc_by_sequence")
    record BySequence(@Id @Nullable Long id, String item) {}

    @Table("jdbc_by_mintmark")
    record ByMintmark(@Id @MintmarkId @Nullable Long id, String item) {}

    static List<Contender<?>> contenders(BeanFactory beans) {
        JdbcAggregateTemplate database = beans.getBean(JdbcAggregateTemplate.class);
        TransactionTemplate transactions = beans.getBean(TransactionTemplate.class);
        Consumer<List<Object>> insert = rows -> transactions.executeWithoutResult(status -> database.saveAll(rows));
        return List.of(
                new Contender<>("Spring Data JDBC, a sequence", () -> new BySequence(null, Contender.ITEM), insert),
                new Contender<>("Spring Data JDBC, @MintmarkId", () -> new ByMintmark(null, Contender.ITEM), insert));
    }

    private ThroughJdbc() {}
}
