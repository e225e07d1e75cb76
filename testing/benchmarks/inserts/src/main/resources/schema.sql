CREATE TABLE jdbc_by_sequence (id bigserial PRIMARY KEY, item varchar(255));
CREATE TABLE jdbc_by_mintmark (id bigint PRIMARY KEY, item varchar(255));
CREATE TABLE mybatis_by_sequence (id bigserial PRIMARY KEY, item varchar(255));
CREATE TABLE mybatis_by_mintmark (id bigint PRIMARY KEY, item varchar(255));
