package dev.ozz.core.build;

import dev.ozz.core.site.SiteTable;
import dev.ozz.core.source.SourceFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** An instrumented kernel that is ready to boot. Its files never change. */
public interface Kernel extends SourceFiles {
  Path vmlinux();

  /** Holds the executor and the modules. */
  Path initramfs();

  Path config();

  /** A hash of all that the kernel and its modules were built from. */
  String identity();

  /** The release, such as {@code 6.12.57}. */
  String version();

  /** The sites of the kernel and its modules, loaded on first use. */
  SiteTable sites();

  KernelSpec spec();

  /** The out-of-tree modules, in load order. */
  List<KernelModule> modules();

  /** The {@code .ko} of a loaded module, in the tree or out of it. */
  Optional<Path> moduleObject(String name);

  /** The {@code llvm-symbolizer} that goes with the kernel's compiler. */
  Path symbolizer();

  /** This kernel with more out-of-tree modules. Only those are built. */
  Kernel withModules(List<Path> kbuildFolders);
}
