package dev.ozz.core.qemu;

import dev.ozz.core.base.Command;
import dev.ozz.core.base.NativeSources;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Compiles the guest in the test resources, which runs on the bare machine. */
final class BareGuest {
  private static final String COMPILER =
      "clang-19 --target=i386-linux-gnu -march=i686 -O1 -ffreestanding -fno-pic -nostdlib -static"
          + " -fuse-ld=lld -Wall -Wextra -Werror -Iinclude -Wl,-T,link.ld -o guest.elf";

  private BareGuest() {}

  static Path compile(Path folder) throws IOException, URISyntaxException {
    NativeSources sources =
        NativeSources.inFolder(Path.of(BareGuest.class.getResource("guest").toURI()));
    sources.extractTo(folder);
    NativeSources.load("kernel").under("include").extractTo(folder.resolve("include"));
    List<String> words = new ArrayList<>(List.of(COMPILER.split(" ")));
    words.addAll(sources.filter(name -> name.matches(".*\\.[cS]")).names());
    Command.of(words).in(folder).check("compiling the test guest");
    return folder.resolve("guest.elf");
  }
}
