package io.mintmark.spring;

import com.baomidou.mybatisplus.core.incrementer.DefaultIdentifierGenerator;
import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.toolkit.IdWorker;
import java.lang.reflect.Field;
import java.util.Objects;
import org.springframework.util.ReflectionUtils;

/** Reads two facts for which MyBatis-Plus has no getter. */
final class MyBatisPlusInternals {
    private final Field current = field(IdWorker.class, "IDENTIFIER_GENERATOR");
    private final Field sequence = field(DefaultIdentifierGenerator.class, "sequence");
    private final Field lastTimestamp = field(sequence.getType(), "lastTimestamp");

    IdentifierGenerator generatorOfIdWorker() {
        return (IdentifierGenerator) Objects.requireNonNull(ReflectionUtils.getField(current, null));
    }

    /** The time matters because, from 3.5.18, all generators on a node id in the JVM share one state. */
    boolean hasMintedSince(long startMillis, DefaultIdentifierGenerator generator) {
        return ReflectionUtils.getField(lastTimestamp, ReflectionUtils.getField(sequence, generator))
                        instanceof Long last
                && last >= startMillis;
    }

    private static Field field(Class<?> owner, String name) {
        Field field = ReflectionUtils.findField(owner, name);
        if (field == null || !field.trySetAccessible()) {
            throw new SetUpException(
                    "it cannot read " + owner.getName() + "." + name + " to check where MyBatis-Plus takes its IDs",
                    "Use MyBatis-Plus 3.5 on the class path, or set spring.autoconfigure.exclude="
                            + MintmarkMyBatisPlusAutoConfiguration.class.getName() + " and link it yourself.");
        }
        return field;
    }
}
