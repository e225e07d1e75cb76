package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;

@DataJpaTest
class OrderSliceTest {
    @Test
    void aRepositoryTestGetsIdsToo(@Autowired Orders orders) {
        assertThat(orders.save(new Order()).id).isPositive();
    }
}
