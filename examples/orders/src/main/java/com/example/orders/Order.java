package com.example.orders;

import io.mintmark.spring.MintmarkId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "orders")
public class Order {
    @Id
    @MintmarkId
    public @Nullable Long id;

    public String item = "";
}
