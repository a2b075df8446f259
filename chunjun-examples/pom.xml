<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.chunjun</groupId>
    <artifactId>chunjun</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>chunjun-examples</artifactId>
  <description>Example jobs, the demo, and the tests that drive the whole product</description>

  <dependencies>
    <dependency>
      <groupId>io.chunjun</groupId>
      <artifactId>chunjun-clients</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.chunjun</groupId>
      <artifactId>chunjun-connector-kit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.chunjun</groupId>
      <artifactId>chunjun-connector-mysql</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.chunjun</groupId>
      <artifactId>chunjun-connector-postgresql</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.chunjun</groupId>
      <artifactId>chunjun-connector-sqlite</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.chunjun</groupId>
      <artifactId>chunjun-connector-rdbms</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.chunjun</groupId>
      <artifactId>chunjun-connector-stream</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
