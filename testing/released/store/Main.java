package com.example;

import io.mintmark.Mintmark;
import io.mintmark.store.ClusterUrl;
import io.mintmark.store.Deadline;
import io.mintmark.store.RegistryUrl;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.store.StoreProvider;
import io.mintmark.store.UrlOptions;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public class Main {
    public static void main(String[] args) {
        try (Mintmark ids = Mintmark.builder().store(new MapStore()).datacenter(0).assumeNew(true).open()) {
            System.out.println("own store " + ids.layout().decode(ids.nextId()).datacenter());
        }
        String url = "map://a,b:2?colour=red";
        try (Mintmark ids = Mintmark.builder().registry(url).datacenter(1).assumeNew(true).open()) {
            System.out.println("own scheme " + ids.layout().decode(ids.nextId()).datacenter());
        }
    }

    public static class Provider implements StoreProvider {
        @Override
        public String scheme() {
            return "map";
        }

        @Override
        public Store open(RegistryUrl url) {
            ClusterUrl cluster = ClusterUrl.parse(url, 1, "colour");
            UrlOptions options = cluster.options();
            System.out.println(cluster.members() + " " + options.get("colour"));
            return new MapStore();
        }
    }

    static class MapStore implements Store {
        private final Map<String, String> values = new ConcurrentHashMap<>();

        @Override
        public String read(String key) throws StoreException {
            return Deadline.within(Duration.ofSeconds(5), () -> values.get(key));
        }

        @Override
        public boolean compareAndSet(String key, String expected, String value) {
            return expected == null ? values.putIfAbsent(key, value) == null : values.replace(key, expected, value);
        }

        @Override
        public Map<String, String> list() {
            return Map.copyOf(values);
        }

        @Override
        public long clockMillis() {
            return System.currentTimeMillis();
        }

        @Override
        public void close() {}
    }
}
