databaseChangeLog:
  - changeSet:
      id: registry
      author: shop
      changes:
        - sqlFile: {path: io/mintmark/jdbc/schema-postgresql.sql, dbms: postgresql}
        - sqlFile: {path: io/mintmark/jdbc/schema-mysql.sql, dbms: "mysql,mariadb"}
  - changeSet:
      id: purchase
      author: shop
      changes:
        - sqlFile: {path: db/migration/V1__purchase.sql}
