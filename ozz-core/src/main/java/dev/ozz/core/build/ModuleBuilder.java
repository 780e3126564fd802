package dev.ozz.core.build;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Hash;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.kconfig.ConfigFile;
import dev.ozz.core.site.SiteFiles;
import dev.ozz.core.source.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Builds a copy of a module's folder against a kernel, as plain {@code make} there would. */
record ModuleBuilder(BuiltKernel.Base kernel, ModuleSource source) {
  private static final String EXPORTS = "Module.symvers";

  /** Or a warning would name its file in the copy, which is gone by then. */
  private static final String RELATIVE_NAMES = "KCPPFLAGS=-fmacro-prefix-map=$(M)/=";

  /** Returns the cache entry. The modules may use what the {@code earlier} entries export. */
  Path build(List<Path> earlier) {
    List<Path> exports =
        earlier.stream()
            .map(entry -> entry.resolve(EXPORTS))
            .filter(file -> file.toFile().length() > 0)
            .toList();
    Hash key = new Hash().add(kernel.image().key()).add(RELATIVE_NAMES).add(WrapperCall.RECORDER);
    exports.forEach(key::addFile);
    source.files().forEach((name, content) -> key.add(name).add(content));
    return kernel
        .context()
        .entries()
        .entry("module", key.hex(), "this module", entry -> build(exports, entry));
  }

  private void build(List<Path> exports, Path entry) throws IOException {
    kernel.context().progress().note("Building the module in " + source.folder());
    try (Cache.Workspace scratch = kernel.context().cache().scratch()) {
      Path copy = scratch.dir().resolve("source");
      for (Map.Entry<String, byte[]> file : source.files().entrySet()) {
        Path target = copy.resolve(file.getKey());
        FileTrees.createParent(target);
        BuildTree.write(target, file.getValue());
      }
      compile(copy, WrapperCall.record(copy, scratch.dir()), exports);
      List<Path> objects = ModuleFiles.publish(copy, entry);
      if (objects.isEmpty()) {
        throw OzzException.badInput(
            "--module %s builds no module. Its Kbuild file needs a line such as `obj-m += mine.o`."
                .formatted(source.folder()));
      }
      SiteFiles.concatenate(objects, entry.resolve(KernelImage.SITES));
      Files.write(entry.resolve(EXPORTS), Manifest.read(copy.resolve(EXPORTS)));
    }
  }

  private void compile(Path copy, WrapperCall call, List<Path> exports) throws IOException {
    if (!call.folder().isEmpty()) {
      // Sites name files from the folder that Kbuild starts in, and that must be the user's.
      Files.writeString(copy.resolve("Kbuild"), "obj-m += " + call.folder() + "/\n");
    }
    String symbols = exports.stream().map(Path::toString).collect(Collectors.joining(" "));
    List<String> arguments = new ArrayList<>(call.variables());
    arguments.addAll(
        List.of("M=" + copy, "KBUILD_EXTRA_SYMBOLS=" + symbols, RELATIVE_NAMES, "modules"));
    BuildContext context = kernel.context();
    try {
      new Kbuild(context, kernel.image().headers(), "the module in " + source.folder(), true)
          .compile(
              arguments,
              call.environment(),
              objects -> context.progress().status("Building the module: " + objects + " objects"));
    } catch (OzzException e) {
      String advice =
          new UndefinedSymbols(kernel.source(), ConfigFile.read(kernel.image().config()))
              .explain(String.valueOf(e.getMessage()));
      throw advice.isEmpty() ? e : OzzException.badInput(e.getMessage() + advice, e);
    }
  }
}
