<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.mintmark</groupId>
    <artifactId>mintmark-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>mintmark-hibernate</artifactId>
  <description>@MintmarkId for Hibernate, on its own or in Quarkus.</description>

  <dependencies>
    <dependency>
      <groupId>io.mintmark</groupId>
      <artifactId>mintmark-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.mintmark</groupId>
      <artifactId>mintmark-field</artifactId>
    </dependency>
    <dependency>
      <groupId>org.hibernate.orm</groupId>
      <artifactId>hibernate-core</artifactId>
      <version>6.6.53.Final</version>
      <scope>provided</scope>
    </dependency>
    <!-- Without it, javac warns wherever the annotation is used. -->
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-annotations</artifactId>
      <version>2.22</version>
    </dependency>
    <dependency>
      <groupId>io.mintmark</groupId>
      <artifactId>mintmark-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <properties>
    <!-- The application's Hibernate decides these versions. -->
    <enforcer.skip>true</enforcer.skip>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>io.mintmark.hibernate</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
