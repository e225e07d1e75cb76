<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.mintmark</groupId>
    <artifactId>mintmark-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>mintmark-mongodb</artifactId>
  <description>Keeps the registry in MongoDB.</description>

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
      <groupId>org.mongodb</groupId>
      <artifactId>mongodb-driver-sync</artifactId>
      <version>${mongodb-driver.version}</version>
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
              <Automatic-Module-Name>io.mintmark.mongodb</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
