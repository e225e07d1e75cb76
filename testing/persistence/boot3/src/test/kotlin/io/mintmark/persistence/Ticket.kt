package io.mintmark.persistence

import io.mintmark.spring.MintmarkId
import org.springframework.data.annotation.Id

data class Ticket(@Id @MintmarkId val id: Long = 0, @MintmarkId val code: String? = null) {
    /** Not in the constructor, so `copy` loses it. */
    var note: String? = null
}
