package dev.ozz.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ozz.cli.fuzz.Ozz;
import dev.ozz.core.base.Cache;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.containers.BindMode;
import org.testcontainers.containers.Container.ExecResult;
import org.testcontainers.containers.GenericContainer;

/** The smoke job, in the image that {@code docker/} builds. */
class ImageTest {
  @TempDir Path work;

  @Test
  void theSmokeJobFindsTheBugWithTheImagesOwnQemuAndNoNetwork() throws Exception {
    String image = System.getenv("OZZ_IMAGE");
    assumeTrue(image != null, "OZZ_IMAGE names no image; `scripts/test-long image` builds one");
    Path cache = Files.createDirectories(Cache.standard().root());
    try (GenericContainer<?> ozz =
        new GenericContainer<>(image)
            .withImagePullPolicy(name -> false)
            .withNetworkMode("none")
            .withFileSystemBind(Ozz.RESOURCES.toString(), "/samples", BindMode.READ_ONLY)
            .withFileSystemBind(work.toString(), "/work", BindMode.READ_WRITE)
            // At the same path, since make would take another for a reason to build everything.
            .withFileSystemBind(cache.toString(), cache.toString(), BindMode.READ_WRITE)
            .withEnv("XDG_CACHE_HOME", cache.getParent().toString())
            .withCreateContainerCmdModifier(create -> create.withEntrypoint("sleep", "1h"))) {
      ozz.start();
      String patch = "/samples/patches/no-release.patch";

      ExecResult job =
          ozz.execInContainer(
              "ozz",
              "fuzz",
              "--apply=" + patch,
              "--focus-patch=" + patch,
              "--seeds=/samples/programs",
              "--deadline=45m",
              "--fail-on-finding",
              "--stop-on-finding",
              "--reports=reports",
              "--scheduler=qemu");

      assertThat(job.getExitCode()).as(job.getStderr()).isEqualTo(1);
      assertThat(work.resolve("reports/ozz.sarif"))
          .content()
          .contains("Missing smp_store_release()");
      assertThat(ozz.execInContainer("ozz", "kernel", "qemu").getStdout()).startsWith("/opt/ozz/");
    }
  }
}
