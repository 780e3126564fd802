<?xml version="1.0" encoding="UTF-8"?>
<!-- ozz-VERSION.tar.gz: the launcher and the jars. It needs neither a checkout nor Maven. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>release</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <files>
    <file>
      <source>${ozz.root}/ozz</source>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>${ozz.root}/LICENSE</source>
    </file>
    <file>
      <source>${ozz.root}/ozz-kernel-callbacks/LICENSE</source>
      <destName>LICENSE.GPL-2.0</destName>
    </file>
    <file>
      <source>${ozz.root}/ozz-core/src/main/resources/dev/ozz/core/base/packages.tsv</source>
      <outputDirectory>lib</outputDirectory>
    </file>
    <file>
      <source>${project.build.directory}/ozz.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
    </dependencySet>
  </dependencySets>
</assembly>
