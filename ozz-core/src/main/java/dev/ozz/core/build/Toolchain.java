package dev.ozz.core.build;

import dev.ozz.core.base.CacheLocation;
import dev.ozz.core.base.Command;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Tools;
import java.nio.file.Path;

/**
 * The LLVM that builds the pass, the kernel and the executor.
 *
 * @param llvm as Kbuild's {@code LLVM=}: a suffix such as {@code -19}, a folder ending in a slash,
 *     or {@code 1} for plain names
 */
public record Toolchain(String llvm) {
  public static final Toolchain DEBIAN = new Toolchain("-19");

  /** Debian's, unless {@code OZZ_LLVM} names another. */
  public static Toolchain standard() {
    String chosen = System.getenv().getOrDefault("OZZ_LLVM", "");
    if (chosen.isEmpty()) {
      return DEBIAN;
    }
    if (chosen.contains("/")) {
      return new Toolchain(Path.of(chosen).toAbsolutePath().normalize() + "/");
    }
    if (!chosen.equals("1") && !chosen.startsWith("-")) {
      throw OzzException.badInput(
          "cannot read OZZ_LLVM=%s. Set it to a suffix such as -22, to LLVM's bin folder, or to 1."
              .formatted(chosen));
    }
    return new Toolchain(chosen);
  }

  public static boolean canBuildIn(Path folder) {
    return CacheLocation.isPlain(folder);
  }

  /** The command for an LLVM tool such as {@code clang}. */
  public String name(String tool) {
    return llvm.endsWith("/") ? llvm + tool : llvm.startsWith("-") ? tool + llvm : tool;
  }

  String require(String tool) {
    return Tools.require(name(tool)).toString();
  }

  /** The compiler's version line, which holds the distribution's revision too. */
  String identity() {
    return Command.of(require("clang"), "--version").output().lines().findFirst().orElse("");
  }
}
