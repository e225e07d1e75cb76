package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.webmvc.test.autoconfigure.AutoConfigureMockMvc;
import org.springframework.test.web.servlet.assertj.MockMvcTester;

@SpringBootTest
@AutoConfigureMockMvc
class OrdersApplicationTest {
    @Test
    void anOrderIsFoundByTheIdThatItWasGiven(@Autowired MockMvcTester web) throws Exception {
        String placed =
                web.post().uri("/orders?item=tea").exchange().getResponse().getContentAsString();
        String id = JsonPath.read(placed, "$.id");

        assertThat(id).matches("\\d{19}");
        assertThat(web.get().uri("/orders/" + id)).hasStatusOk().hasBodyTextEqualTo(placed);
    }
}
