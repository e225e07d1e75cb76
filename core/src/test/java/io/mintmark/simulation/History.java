package io.mintmark.simulation;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** Every state that a store has been in, those before a loss too, so that it can be put back to any of them. */
final class History {
    /** A null value is a deletion. */
    private record Change(String key, String value) {}

    private final List<Change> changes = new ArrayList<>();
    private final List<Integer> ends = new ArrayList<>();

    void wrote(String key, String value) {
        changes.add(new Change(key, value));
        ends.add(changes.size());
    }

    void replaced(Map<String, String> before, Map<String, String> after) {
        Set<String> keys = new HashSet<>(before.keySet());
        keys.addAll(after.keySet());
        keys.stream()
                .filter(key -> !Objects.equals(before.get(key), after.get(key)))
                .forEach(key -> changes.add(new Change(key, after.get(key))));
        ends.add(changes.size());
    }

    int states() {
        return ends.size();
    }

    Map<String, String> stateBefore(int steps) {
        Map<String, String> state = new TreeMap<>();
        int index = ends.size() - 1 - steps;
        changes.subList(0, index < 0 ? 0 : ends.get(index))
                .forEach(change -> state.compute(change.key, (key, old) -> change.value));
        return state;
    }
}
