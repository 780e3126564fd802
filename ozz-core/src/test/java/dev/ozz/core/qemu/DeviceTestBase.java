package dev.ozz.core.qemu;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The guest's scenarios only report what they saw; the subclasses judge it. */
@Tag("kernel")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DeviceTestBase {
  static final int REFUSED = -1;

  private Path guest;

  @BeforeAll
  void compileGuest(@TempDir Path folder) throws IOException, URISyntaxException {
    guest = BareGuest.compile(folder);
  }

  TestMachine start(String scenario, Mode mode) throws IOException {
    return new TestMachine(guest, scenario, mode);
  }

  Transcript run(String scenario, Mode mode) throws IOException {
    try (TestMachine machine = start(scenario, mode)) {
      return machine.finish();
    }
  }
}
