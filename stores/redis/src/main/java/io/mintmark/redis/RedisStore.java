package io.mintmark.redis;

import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol.Command;

/**
 * The whole registry is one hash, so an eviction is a wipe, which boxes notice, and never a hole. Each call is one
 * script that first checks the server's role, so no failover can come between the check and the call.
 */
final class RedisStore implements Store {
    private static final String ON_PRIMARY = """
            local replication = redis.call('INFO', 'replication')
            if not replication:find('role:master', 1, true) then
              return redis.error_reply('READONLY it is a replica; name the primary, or its Sentinels')
            end
            """;
    private static final String COMPARE_AND_SET = """
            if redis.call('HGET', KEYS[1], ARGV[1]) ~= (ARGV[3] or false) then return 0 end
            redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
            return 1
            """;
    // The first is new at each start. The second is new at each promotion, also of a server that was primary before.
    private static final String ERA = """
            return redis.call('INFO', 'server'):match('run_id:(%x+)') .. '/' .. replication:match('master_replid:(%x+)')
            """;

    private final String hash;
    private final Primary primary;

    RedisStore(RedisUrl url) {
        hash = url.key();
        primary = new Primary(url);
    }

    @Override
    public @Nullable String read(String key) throws StoreException {
        return run("return redis.call('HGET', KEYS[1], ARGV[1])", key).textOrNull();
    }

    @Override
    public boolean compareAndSet(String key, @Nullable String expected, String value) throws StoreException {
        Link.Reply made =
                expected == null ? run(COMPARE_AND_SET, key, value) : run(COMPARE_AND_SET, key, value, expected);
        return made.text().equals("1");
    }

    @Override
    public Map<String, String> list() throws StoreException {
        List<String> fields = run("return redis.call('HGETALL', KEYS[1])").texts();
        Map<String, String> records = new HashMap<>();
        for (int i = 0; i < fields.size(); i += 2) {
            records.put(fields.get(i), fields.get(i + 1));
        }
        return records;
    }

    @Override
    public long clockMillis() throws StoreException {
        List<String> time = run("return redis.call('TIME')").texts();
        return Long.parseLong(time.get(0)) * 1000 + Long.parseLong(time.get(1)) / 1000;
    }

    @Override
    public String era(String last) throws StoreException {
        return run(ERA).text();
    }

    /** A failover can always lose writes. No setting prevents that, so it is not named here. */
    @Override
    public @Nullable String durabilityFault() throws StoreException {
        String text = run("return redis.call('INFO')").text();
        List<String> info = text.lines().toList();
        if (text.contains("maxmemory_policy:allkeys-") && !info.contains("maxmemory:0")) {
            return "Redis may evict the registry; set maxmemory-policy to noeviction or a volatile- one";
        }
        if (info.contains("aof_enabled:0") || !syncsEachWrite()) {
            return "Redis loses its last writes in a crash; set appendonly yes and appendfsync always";
        }
        return null;
    }

    @Override
    public void close() {
        primary.close();
    }

    /** True if the server does not say, as a hosted one that has no CONFIG. */
    private boolean syncsEachWrite() throws StoreException {
        try {
            List<String> setting =
                    primary.call(Command.CONFIG, "GET", "appendfsync").texts();
            return setting.isEmpty() || setting.contains("always");
        } catch (StoreException e) {
            if (e.isPermanent()) {
                return true;
            }
            throw e;
        }
    }

    private Link.Reply run(String script, String... arguments) throws StoreException {
        return primary.call(
                Command.EVAL,
                Stream.concat(Stream.of(ON_PRIMARY + script, "1", hash), Stream.of(arguments))
                        .toArray(String[]::new));
    }
}
