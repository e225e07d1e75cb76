<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.mintmark</groupId>
    <artifactId>mintmark-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>mintmark-core</artifactId>
  <description>The API, the mint, the lease machine and the file store, on the JDK alone.</description>

  <dependencies>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>proof</id>
      <properties>
        <simulation.seconds>180</simulation.seconds>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <systemPropertyVariables>
                <simulation.seeds>1000000000</simulation.seeds>
                <simulation.seconds>${simulation.seconds}</simulation.seconds>
              </systemPropertyVariables>
            </configuration>
          </plugin>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.30.2</version>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
            <configuration>
              <targetClasses>io.mintmark.internal.mint.*,io.mintmark.internal.lease.*</targetClasses>
              <!-- Not the simulator: any change reshuffles its seeds, and it would take credit for that. -->
              <targetTests>io.mintmark.internal.mint.*,io.mintmark.internal.lease.*</targetTests>
              <parseSurefireConfig>false</parseSurefireConfig>
              <mutationThreshold>90</mutationThreshold>
              <threads>2</threads>
              <outputFormats>HTML,CSV</outputFormats>
            </configuration>
            <executions>
              <execution>
                <phase>verify</phase>
                <goals>
                  <goal>mutationCoverage</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
