package dev.ozz.core.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeSourcesTest {
  @Test
  void aJarAndAFolderHashAlike(@TempDir Path dir) throws IOException {
    NativeSources packed = NativeSources.load("kernel");
    packed.extractTo(dir.resolve("folder"));
    Files.writeString(dir.resolve("folder/include/.ozz_site.h.swp"), "an editor's");
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(dir.resolve("a.jar")))) {
      for (String name : packed.names()) {
        jar.putNextEntry(new JarEntry("part/" + name));
        jar.write(packed.bytes(name));
      }
    }
    assertThat(packed.hash())
        .isEqualTo(NativeSources.inFolder(dir.resolve("folder")).hash())
        .isEqualTo(NativeSources.inJar(dir.resolve("a.jar"), "part/").hash())
        .isNotEqualTo(packed.filter(name -> !name.endsWith("ozz_site.h")).hash());
  }
}
