<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ozz</groupId>
    <artifactId>ozz</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ozz-qemu-scheduler</artifactId>
  <description>The QEMU scheduler and snapshot device, packed as source</description>

  <build>
    <resources>
      <resource>
        <directory>src/main/c</directory>
        <targetPath>dev/ozz/native/qemu</targetPath>
      </resource>
    </resources>
  </build>
</project>
