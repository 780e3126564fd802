package dev.ozz.core.build;

import dev.ozz.core.base.Hash;
import dev.ozz.core.base.Tools;
import dev.ozz.core.site.SiteFiles;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.source.PatchedSource;
import dev.ozz.core.source.SourceFiles;
import dev.ozz.core.source.SourceFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A kernel image with an executor and modules, all of them entries of the cache. */
final class BuiltKernel implements Kernel {
  /** All but the out-of-tree modules. */
  record Base(
      BuildContext context, KernelSpec spec, PatchedSource source, KernelImage image, Path executor)
      implements SourceFiles {
    @Override
    public Optional<List<String>> lines(String file) {
      // The user may go on editing their tree, so the copy that was built comes first.
      return image.source().lines(file).or(() -> source.lines(file));
    }

    @Override
    public List<String> fileNames() {
      return source.fileNames();
    }
  }

  private final Base base;
  private final LayeredSource source;
  private final List<Path> moduleEntries = new ArrayList<>();
  private final List<KernelModule> modules = new ArrayList<>();
  private final Path initramfs;
  private @Nullable SiteTable sites;

  /** Builds the modules and the initramfs. */
  BuiltKernel(Base base, List<ModuleSource> sources) {
    this.base = base;
    source = new LayeredSource(base, sources);
    List<Path> loaded = new ArrayList<>(ModuleFiles.of(base.image().dir()));
    for (ModuleSource folder : sources) {
      Path entry = new ModuleBuilder(base, folder).build(moduleEntries);
      moduleEntries.add(entry);
      for (Path object : ModuleFiles.of(entry)) {
        loaded.add(object);
        modules.add(new KernelModule(ModuleFiles.name(object), object, folder.fileNames()));
      }
    }
    initramfs = Initramfs.build(base.context(), base.executor(), loaded);
  }

  @Override
  public Path vmlinux() {
    return base.image().vmlinux();
  }

  @Override
  public Path initramfs() {
    return initramfs;
  }

  @Override
  public Path config() {
    return base.image().config();
  }

  @Override
  public String identity() {
    Hash hash = new Hash().add(base.image().key());
    moduleEntries.forEach(entry -> hash.add(String.valueOf(entry.getFileName())));
    return hash.hex();
  }

  @Override
  public String version() {
    return new SourceFolder(base.image().headers())
        .lines("include/config/kernel.release")
        .flatMap(lines -> lines.stream().findFirst())
        .orElse("unknown");
  }

  @Override
  public synchronized SiteTable sites() {
    if (sites == null) {
      sites =
          SiteFiles.load(
              Stream.concat(Stream.of(base.image().dir()), moduleEntries.stream())
                  .map(entry -> entry.resolve(KernelImage.SITES))
                  .toList());
    }
    return sites;
  }

  @Override
  public KernelSpec spec() {
    return base.spec().withModules(source.modules().stream().map(ModuleSource::folder).toList());
  }

  @Override
  public List<KernelModule> modules() {
    return List.copyOf(modules);
  }

  @Override
  public Optional<Path> moduleObject(String name) {
    return Stream.concat(Stream.of(base.image().dir()), moduleEntries.stream())
        .flatMap(entry -> ModuleFiles.of(entry).stream())
        .filter(object -> ModuleFiles.name(object).equals(name))
        .findFirst();
  }

  @Override
  public Path symbolizer() {
    return Tools.require(base.context().toolchain().name("llvm-symbolizer"));
  }

  @Override
  public Kernel withModules(List<Path> kbuildFolders) {
    return new BuiltKernel(
        base,
        Stream.concat(source.modules().stream(), kbuildFolders.stream().map(ModuleSource::read))
            .toList());
  }

  @Override
  public Optional<List<String>> lines(String file) {
    return source.lines(file);
  }

  @Override
  public List<String> fileNames() {
    return source.fileNames();
  }
}
