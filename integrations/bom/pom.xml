<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, so that importing it decides no other library's version. -->
  <groupId>io.mintmark</groupId>
  <artifactId>mintmark-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>The versions of Mintmark's libraries.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.mintmark</groupId>
        <artifactId>mintmark-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.mintmark</groupId>
        <artifactId>mintmark-pem</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.mintmark</groupId>
        <artifactId>mintmark-etcd</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.mintmark</groupId>
        <artifactId>mintmark-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.mintmark</groupId>
        <artifactId>mintmark-zookeeper</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.mintmark</groupId>
        <artifactId>mintmark-kubernetes</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.mintmark</groupId>
        <artifactId>mintmark-micrometer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.mintmark</groupId>
        <artifactId>mintmark-field</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.mintmark</groupId>
        <artifactId>mintmark-hibernate</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.mintmark</groupId>
        <artifactId>mintmark-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.mintmark</groupId>
        <artifactId>mintmark-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <!-- Here, so that "mvn spotless:apply" finds it in every module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
