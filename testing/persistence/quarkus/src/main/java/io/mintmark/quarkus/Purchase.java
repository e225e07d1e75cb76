package io.mintmark.quarkus;

import io.mintmark.hibernate.MintmarkId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.jspecify.annotations.Nullable;

@Entity
class Purchase {
    @Id
    @MintmarkId
    long id;

    @MintmarkId
    @Nullable
    String code;
}
