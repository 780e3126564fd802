package dev.ozz.core.qemu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.LoopbackMirror;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.base.UpstreamArchive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderSourceTest {
  @TempDir Path folder;
  @TempDir Path work;

  private void write(String name, String text) throws IOException {
    FileTrees.createParent(folder.resolve(name));
    Files.writeString(folder.resolve(name), text);
  }

  private QemuSource release() throws IOException {
    write("VERSION", "7.2.12\n");
    write("roms/qboot/meson.build", "");
    return QemuSource.chosenBy(Map.of("OZZ_QEMU_SOURCE", folder.toString()));
  }

  private void assertUnbuildable(QemuSource source, String... complaints) {
    QemuBuilder builder = new QemuBuilder(new Cache(work), Progress.SILENT, source);
    assertThatThrownBy(builder::build)
        .isInstanceOfSatisfying(
            OzzException.class, e -> assertThat(e.kind()).isEqualTo(OzzException.Kind.ENVIRONMENT))
        .hasMessageContainingAll(complaints);
  }

  @Test
  void thePinnedReleaseIsTheDefault() {
    assertThat(QemuSource.chosenBy(Map.of("OZZ_QEMU_SOURCE", " ")))
        .isEqualTo(new PinnedSource(PinnedSource.UPSTREAM));
  }

  @Test
  void onlyWhatIsBuiltIsCopied() throws IOException {
    QemuSource source = release();
    write("hw/a.c", "");
    write("build/a.o", "");
    write(".git/HEAD", "");
    write("roms/edk2/a.c", "");
    source.unpackTo(work.resolve("source"), work.resolve("log"));

    assertThat(FileTrees.files(work.resolve("source")))
        .containsExactly("VERSION", "hw/a.c", "roms/qboot/meson.build");
  }

  @Test
  void anEditCallsForANewBuild() throws IOException {
    QemuSource source = release();
    String before = source.identity();
    write("build/a.o", "");
    assertThat(source.identity()).isEqualTo(before);

    write("roms/qboot/meson.build", "edited");
    assertThat(source.identity()).isNotEqualTo(before);
  }

  @Test
  void aFolderThatIsNotQemuIsNamed() {
    assertUnbuildable(new FolderSource(folder.resolve("no")), "not a QEMU source", "unset it");
  }

  @Test
  void anotherSeriesIsRefused() throws IOException {
    QemuSource source = release();
    write("VERSION", "7.20.1\n");

    assertUnbuildable(source, "holds QEMU 7.20.1", "QEMU 7.2");
  }

  @Test
  void aReleaseTooOldForThePatchIsRefused() throws IOException {
    QemuSource source = release();
    write("VERSION", "7.2.11\n");

    assertUnbuildable(source, "holds QEMU 7.2.11", "QEMU 7.2.12 or a later 7.2");
  }

  @Test
  @Tag("kernel")
  void aFailedStepNamesItsLogAndCachesNothing() throws IOException {
    QemuSource source = release();

    assertUnbuildable(source, "patching QEMU", work.resolve("logs").toString());
    assertThat(FileTrees.children(work.resolve("qemu"))).isEmpty();
  }

  @Test
  void theMakersArchiveIsUnpackedWithoutTheFirmwareThatIsNotBuilt() throws IOException {
    write("qemu/VERSION", PinnedSource.RELEASE);
    write("qemu/roms/qboot/meson.build", "");
    write("qemu/roms/edk2/a.c", "");
    byte[] archive = Command.of("tar", "-cJ", "qemu").in(folder).outputBytes();
    try (LoopbackMirror mirror = new LoopbackMirror("q.tar.xz", archive)) {
      new PinnedSource(
              new UpstreamArchive(mirror.address(), "q.tar.xz", DigestUtils.sha256Hex(archive)))
          .download(work.resolve("source"), folder.resolve("log"));
    }
    assertThat(FileTrees.files(work))
        .containsExactly("source/VERSION", "source/roms/qboot/meson.build");
  }
}
