<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.mintmark</groupId>
    <artifactId>mintmark-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>mintmark-fuzz</artifactId>
  <description>Fuzzes the project's parsers with Jazzer. Not published.</description>

  <dependencies>
    <dependency>
      <groupId>io.mintmark</groupId>
      <artifactId>mintmark-cli</artifactId>
      <scope>test</scope>
      <!-- Jazzer scans every class on its path, and these have tens of thousands. -->
      <exclusions>
        <exclusion>
          <groupId>io.mintmark</groupId>
          <artifactId>mintmark-kubernetes</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.mintmark</groupId>
          <artifactId>mintmark-zookeeper</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.grpc</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.mintmark</groupId>
      <artifactId>mintmark-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <!-- For each target. With 0, only its examples are run. -->
    <fuzz.seconds>0</fuzz.seconds>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <fuzz.seconds>${fuzz.seconds}</fuzz.seconds>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>proof</id>
      <properties>
        <fuzz.seconds>20</fuzz.seconds>
      </properties>
    </profile>
  </profiles>
</project>
