package io.mintmark.standin;

import cn.hutool.core.lang.Snowflake;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Stands in for Leaf, which Maven Central does not have: Tomcat in front of a synchronized generator. */
@SpringBootApplication
@RestController
class StandIn {
    private final Snowflake ids = new Snowflake(1, 1);

    public static void main(String[] args) {
        SpringApplication.run(StandIn.class, args);
    }

    @GetMapping("/v1/id")
    String id() {
        return ids.nextIdStr();
    }
}
