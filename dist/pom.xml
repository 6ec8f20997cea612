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

  <artifactId>cudafit-dist</artifactId>
  <description>The command with a Java of its own, as an archive and a wheel, for machines that have none.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.cudafit</groupId>
      <artifactId>cudafit-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.cudafit</groupId>
      <artifactId>cudafit-examples</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-compress</artifactId>
      <version>1.28.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-toolchains-plugin</artifactId>
        <version>3.3.0</version>
        <executions>
          <execution>
            <goals>
              <goal>select-jdk-toolchain</goal>
            </goals>
            <configuration>
              <version>[25,)</version>
              <!-- Without a toolchain, jlink would be the one on PATH, which need not be that of Maven's own JDK. -->
              <useJdk>Never</useJdk>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- jlink does not overwrite an image. -->
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <phase>initialize</phase>
            <goals>
              <goal>clean</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <finalName>cudafit-${project.version}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <tarLongFileMode>posix</tarLongFileMode>
              <descriptors>
                <descriptor>src/assembly/archive.xml</descriptor>
              </descriptors>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>jlink</executable>
              <!-- A space in the working folder's name would bring more classes into the class archive. -->
              <workingDirectory>${java.io.tmpdir}</workingDirectory>
              <!-- Making the class archive warns of every class outside java.base. -->
              <outputFile>${project.build.directory}/jlink.log</outputFile>
              <arguments>
                <!-- The registry client needs the other two. -->
                <argument>--add-modules=java.base,java.logging,java.naming</argument>
                <argument>--strip-java-debug-attributes</argument>
                <argument>--generate-cds-archive</argument>
                <argument>--no-header-files</argument>
                <argument>--no-man-pages</argument>
                <argument>--output=${project.build.directory}/java</argument>
              </arguments>
            </configuration>
          </execution>
          <execution>
            <id>wheel</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>java</executable>
              <arguments>
                <argument>-classpath</argument>
                <classpath/>
                <argument>dev.cudafit.dist.Wheel</argument>
                <argument>${project.basedir}/..</argument>
                <argument>${project.basedir}/../cli/${build.folder}/cudafit.jar</argument>
                <argument>${project.build.directory}/java</argument>
                <argument>${project.build.directory}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Archives and wheels for Linux on Arm and for Windows, too. It needs micromamba. -->
      <id>cross</id>
      <properties>
        <cross.platforms>linux-aarch64 windows-x86_64</cross.platforms>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>cross</id>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${project.basedir}/src/cross.sh</executable>
                  <commandlineArgs>${cross.platforms}</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
