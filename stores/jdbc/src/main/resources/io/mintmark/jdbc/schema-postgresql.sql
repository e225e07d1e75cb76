-- Mintmark's registry. Its user needs SELECT, INSERT and UPDATE on this table.
CREATE TABLE IF NOT EXISTS mintmark_registry (name text PRIMARY KEY, content text NOT NULL);
