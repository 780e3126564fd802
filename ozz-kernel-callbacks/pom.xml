<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ozz</groupId>
    <artifactId>ozz</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ozz-kernel-callbacks</artifactId>
  <description>The kernel runtime, header overlay and presets, packed as source</description>

  <build>
    <resources>
      <resource>
        <directory>src/main/c</directory>
        <targetPath>dev/ozz/native/kernel</targetPath>
      </resource>
    </resources>
  </build>
</project>
