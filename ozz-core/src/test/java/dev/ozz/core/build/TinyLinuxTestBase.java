package dev.ozz.core.build;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

abstract class TinyLinuxTestBase {
  TinyLinux linux;

  @BeforeEach
  void createTree(@TempDir Path home) throws IOException {
    linux = new TinyLinux(home);
  }
}
