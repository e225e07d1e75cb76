package io.mintmark.jdbc;

import io.mintmark.testkit.MySql;
import io.mintmark.testkit.SqlServer;
import java.nio.file.Path;

class MySqlIT extends MariaDbIT {
    @Override
    SqlServer start(Path folder) {
        return MySql.oracle(folder);
    }
}
