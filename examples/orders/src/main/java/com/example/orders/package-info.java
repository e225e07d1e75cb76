/** Takes orders, whose keys are Mintmark IDs. */
@NullMarked
package com.example.orders;

import org.jspecify.annotations.NullMarked;
