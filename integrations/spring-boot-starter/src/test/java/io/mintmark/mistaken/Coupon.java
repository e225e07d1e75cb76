package io.mintmark.mistaken;

import io.mintmark.spring.MintmarkId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
public class Coupon {
    @Id
    @MintmarkId
    public Integer id;
}
