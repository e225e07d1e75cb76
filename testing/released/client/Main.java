package com.example;

import io.mintmark.client.MintmarkClient;
import java.time.Duration;

public class Main {
    public static void main(String[] args) {
        try (MintmarkClient ids = MintmarkClient.builder()
                .servers(args[0])
                .fallbackServers(args[1])
                .timeout(Duration.ofSeconds(30))
                .hedgeAfter(Duration.ofMillis(50))
                .prefetch(100, Duration.ofSeconds(1))
                .build()) {
            long id = ids.nextId();
            long later = ids.nextIdAsync().join();
            System.out.println("distinct " + (id != later) + ", batch " + ids.nextIds(5).length);
        }
    }
}
