<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.cudafit</groupId>
    <artifactId>cudafit-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>cudafit-classes</artifactId>
  <description>Lets cudafit follow an application's classes to the natives that they use. It is apart so that the core stays small.</description>

  <dependencies>
    <dependency>
      <groupId>dev.cudafit</groupId>
      <artifactId>cudafit-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>${asm.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.cudafit</groupId>
      <artifactId>cudafit-core</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>
</project>
