<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.mintmark</groupId>
    <artifactId>mintmark-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>mintmark-redis</artifactId>
  <description>Keeps the registry in Redis or Valkey.</description>

  <dependencies>
    <dependency>
      <groupId>io.mintmark</groupId>
      <artifactId>mintmark-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.mintmark</groupId>
      <artifactId>mintmark-pem</artifactId>
    </dependency>
    <dependency>
      <groupId>redis.clients</groupId>
      <artifactId>jedis</artifactId>
      <version>8.0.2</version>
    </dependency>
    <dependency>
      <groupId>io.mintmark</groupId>
      <artifactId>mintmark-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>io.mintmark.redis</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
