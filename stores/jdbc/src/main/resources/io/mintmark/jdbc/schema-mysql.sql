-- Mintmark's registry, for MySQL and MariaDB. Its user needs SELECT, INSERT and UPDATE on this table.
CREATE TABLE IF NOT EXISTS mintmark_registry (name varbinary(64) PRIMARY KEY, content varbinary(1024) NOT NULL) ENGINE=InnoDB;
