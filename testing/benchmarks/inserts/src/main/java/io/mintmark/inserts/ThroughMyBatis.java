package io.mintmark.inserts;

import io.mintmark.spring.MintmarkId;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSessionFactory;
import org.jspecify.annotations.Nullable;
import org.mybatis.spring.SqlSessionTemplate;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.transaction.support.TransactionTemplate;

/** Calls a mapper for each row, on MyBatis's batch executor. */
final class ThroughMyBatis {
    static class BySequence {
        @Nullable
        Long id;

        String item = Contender.ITEM;
    }

    static class ByMintmark {
        @MintmarkId
        @Nullable
        Long id;

        String item = Contender.ITEM;
    }

    @Mapper
    interface Rows {
        @Insert("INSERT INTO mybatis_by_sequence (item) VALUES (#{item})")
        @Options(useGeneratedKeys = true, keyProperty = "id", keyColumn = "id")
        void bySequence(BySequence row);

        @Insert("INSERT INTO mybatis_by_mintmark (id, item) VALUES (#{id}, #{item})")
        void byMintmark(ByMintmark row);
    }

    static List<Contender<?>> contenders(BeanFactory beans) {
        Rows mapper = new SqlSessionTemplate(beans.getBean(SqlSessionFactory.class), ExecutorType.BATCH)
                .getMapper(Rows.class);
        TransactionTemplate transactions = beans.getBean(TransactionTemplate.class);
        return List.of(
                contender("MyBatis, a sequence", BySequence::new, mapper::bySequence, transactions),
                contender("MyBatis, @MintmarkId", ByMintmark::new, mapper::byMintmark, transactions));
    }

    private static <T> Contender<T> contender(
            String name, Supplier<T> newRow, Consumer<T> insert, TransactionTemplate transactions) {
        return new Contender<>(name, newRow, rows -> transactions.executeWithoutResult(status -> rows.forEach(insert)));
    }

    private ThroughMyBatis() {}
}
