package io.mintmark.inserts;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One kind of key in one framework. Each leaves the key in the row's object, as an application needs it. */
record Contender<T>(String name, Supplier<T> newRow, Consumer<List<T>> insertInOneTransaction) {
    static final String ITEM = "a box of tea";

    void insert(int rows) {
        insertInOneTransaction.accept(Stream.generate(newRow).limit(rows).toList());
    }
}
