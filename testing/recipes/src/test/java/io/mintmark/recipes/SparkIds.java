package io.mintmark.recipes;

import io.mintmark.Mintmark;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

public final class SparkIds {
    // Static, so that all tasks in one JVM share one generator.
    private static final Map<String, Mintmark> GENERATORS = new ConcurrentHashMap<>();

    public static Column newId(String registry) {
        UDF0<Long> nextId =
                () -> GENERATORS.computeIfAbsent(registry, SparkIds::open).nextId();
        return functions.udf(nextId, DataTypes.LongType).asNondeterministic().apply();
    }

    private static Mintmark open(String registry) {
        Mintmark ids = Mintmark.builder().registry(registry).datacenter(0).open();
        Runtime.getRuntime().addShutdownHook(new Thread(ids::close));
        return ids;
    }

    private SparkIds() {}
}
