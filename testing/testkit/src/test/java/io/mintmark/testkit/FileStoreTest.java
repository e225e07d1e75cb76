package io.mintmark.testkit;

import io.mintmark.internal.clock.SystemClock;
import io.mintmark.internal.file.FileStore;
import io.mintmark.store.Store;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** Here and not in core, which the contract depends on. */
class FileStoreTest extends StoreContract {
    @TempDir
    Path folder;

    @Override
    protected Store open(String name) {
        return new FileStore(folder.resolve("deep").resolve(name), SystemClock.INSTANCE);
    }
}
