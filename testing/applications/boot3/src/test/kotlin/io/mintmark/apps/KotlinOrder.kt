package io.mintmark.apps

import io.mintmark.spring.IdAsString

data class KotlinOrder(
    @IdAsString val id: Long,
    @IdAsString val parent: Long?,
    @IdAsString val list: List<Long>,
    @IdAsString val array: LongArray,
    val cents: Long,
)
