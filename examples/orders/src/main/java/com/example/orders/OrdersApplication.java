package com.example.orders;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
@RestController
class OrdersApplication {
    private final Orders orders;

    OrdersApplication(Orders orders) {
        this.orders = orders;
    }

    public static void main(String[] args) {
        SpringApplication.run(OrdersApplication.class, args);
    }

    @PostMapping("/orders")
    Order place(@RequestParam("item") String item) {
        Order order = new Order();
        order.item = item;
        return orders.save(order);
    }

    @GetMapping("/orders/{id}")
    ResponseEntity<Order> find(@PathVariable("id") long id) {
        return ResponseEntity.of(orders.findById(id));
    }
}
