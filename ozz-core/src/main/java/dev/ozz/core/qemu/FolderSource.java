package dev.ozz.core.qemu;

import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Hash;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The user's own source folder, which is only read. */
record FolderSource(Path folder) implements QemuSource {
  /** Of the firmware sources, which are most of a release, only this is built. */
  private static final String QBOOT = "roms/qboot/";

  private static final Pattern RELEASE = Pattern.compile(Pattern.quote(SERIES) + "\\.(\\d{1,9})");

  @Override
  public String identity() {
    Hash hash = new Hash();
    for (String name : files()) {
      File file = folder.resolve(name).toFile();
      hash.add(name).add(file.length() + " " + file.lastModified());
    }
    return hash.hex();
  }

  @Override
  public void unpackTo(Path target, Path log) throws IOException {
    for (String name : files()) {
      FileTrees.createParent(target.resolve(name));
      Files.copy(folder.resolve(name), target.resolve(name), LinkOption.NOFOLLOW_LINKS);
    }
  }

  private List<String> files() {
    try {
      check();
      return FileTrees.files(folder.toRealPath()).stream().filter(FolderSource::isNeeded).toList();
    } catch (IOException e) {
      throw unusable("cannot be read (" + e.getMessage() + ")");
    }
  }

  private static boolean isNeeded(String name) {
    return name.startsWith("roms/") ? name.startsWith(QBOOT) : !name.matches("(\\.git|build)/.*");
  }

  private void check() throws IOException {
    Path versionFile = folder.resolve("VERSION");
    if (!Files.isRegularFile(versionFile)) {
      throw unusable("is not a QEMU source folder");
    }
    String version = Text.line(Text.decode(Files.readAllBytes(versionFile)).strip());
    Matcher release = RELEASE.matcher(version);
    if (!release.lookingAt() || Integer.parseInt(release.group(1)) < FIRST_RELEASE) {
      throw unusable("holds QEMU " + version);
    }
    if (!Files.exists(folder.resolve(QBOOT + "meson.build"))) {
      throw unusable("lacks the submodule " + QBOOT);
    }
  }

  private OzzException unusable(String why) {
    return OzzException.environment(
        "%s is %s, which %s. Point it at an unpacked %s, or unset it."
            .formatted(VARIABLE, folder, why, WANTED));
  }
}
