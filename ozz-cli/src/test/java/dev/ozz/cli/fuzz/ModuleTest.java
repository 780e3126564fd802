package dev.ozz.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drivers as their authors have them. */
@Tag("kernel")
class ModuleTest {
  private static final Path TRAY = Ozz.RESOURCES.resolve("drivers/tray");

  @TempDir Path dir;

  @Test
  void aModuleThatNeedsItsOwnMakefileBuildsAndItsDeviceOpens() throws IOException {
    Path patch =
        Files.writeString(
            dir.resolve("a.patch"),
            """
            --- a/tray.c
            +++ b/tray.c
            @@ -8,3 +8,3 @@
             {
            -\treturn TRAY_ANSWER + iminor(file_inode(file));
            +\treturn TRAY_ANSWER + iminor(file_inode(file)) + 100;
             }
            """);
    Ozz run =
        Ozz.run(
            "run",
            TRAY.resolve("ask.syz"),
            "--module",
            TRAY.resolve("module"),
            "--descriptions",
            TRAY.resolve("syz"),
            "--apply",
            patch);
    assertThat(run.exitCode()).as(run.err()).isZero();
    assertThat(run.out()).containsPattern("(?s)tray += 142\\b.*tray += 149\\b");
    assertThat(TRAY.resolve("module/include")).doesNotExist();
  }

  @Test
  void anUndefinedSymbolNamesItsOption() throws IOException {
    Files.writeString(dir.resolve("Kbuild"), "obj-m += lacking.o\n");
    Files.writeString(
        dir.resolve("lacking.c"),
        """
        #include <linux/crc7.h>
        #include <linux/module.h>
        static int start(void) { return crc7_be(0, "a", 1); }
        module_init(start);
        MODULE_LICENSE("GPL");
        """);
    Ozz run = Ozz.run("kernel", "build", "--module", dir);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("crc7_be is in lib/crc7.c, which needs CONFIG_CRC7=y");
  }
}
