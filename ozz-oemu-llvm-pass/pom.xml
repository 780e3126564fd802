<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ozz</groupId>
    <artifactId>ozz</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ozz-oemu-llvm-pass</artifactId>
  <description>The compiler pass, packed as source</description>

  <build>
    <resources>
      <resource>
        <directory>src/main/cpp</directory>
        <targetPath>dev/ozz/native/pass</targetPath>
      </resource>
    </resources>
  </build>
</project>
