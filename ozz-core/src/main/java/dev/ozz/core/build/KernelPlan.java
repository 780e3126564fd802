package dev.ozz.core.build;

import dev.ozz.core.base.NativeSources;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.kconfig.ConfigFile;
import dev.ozz.core.kconfig.ConfigRequest;
import dev.ozz.core.kconfig.KbuildGuards;
import dev.ozz.core.source.ChangedLines;
import dev.ozz.core.source.Overlay;
import dev.ozz.core.source.PatchedSource;
import dev.ozz.core.source.Patcher;
import dev.ozz.core.source.SourceFiles;
import dev.ozz.core.source.SourceTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A kernel whose inputs have been checked, and which may not be built yet. */
public final class KernelPlan {
  private static final int SUGGESTIONS = 3;

  private final BuildContext context;
  private final KernelSpec spec;
  private final ConfigRequest request;
  private final Patcher patcher;
  private final List<Overlay> layers;
  private final PatchedSource source;
  private final List<ModuleSource> modules;
  private final @Nullable Path focusedConfig;

  /** The cheapest checks come first: unpacking the source may take a while. */
  KernelPlan(BuildContext context, KernelSpec spec) {
    this(context, spec, null, null);
  }

  private KernelPlan(
      BuildContext context,
      KernelSpec spec,
      @Nullable Patcher shared,
      @Nullable Path focusedConfig) {
    this.context = context;
    this.spec = spec;
    request = ConfigRequest.of(spec.preset(), spec.configs(), context.kernel());
    List<ModuleSource> folders = spec.modules().stream().map(ModuleSource::read).toList();
    SourceTree tree = SourceTree.open(spec.source(), context.entries());
    patcher = shared != null ? shared : new Patcher(tree, context.cache(), context.progress());
    List<Overlay> patched =
        Stream.concat(Stream.of(Overlay.of(tree)), folders.stream().map(ModuleSource::overlay))
            .toList();
    for (String patch : spec.revert()) {
      patched = patcher.revert(patched, patch);
    }
    for (String patch : spec.apply()) {
      patched = patcher.apply(patched, patch);
    }
    layers = patched;
    source = new PatchedSource(tree, layers.get(0));
    modules =
        IntStream.range(0, folders.size())
            .mapToObj(i -> folders.get(i).with(layers.get(i + 1)))
            .toList();
    this.focusedConfig = focusedConfig;
  }

  private KernelPlan(KernelPlan plan, Path focusedConfig) {
    context = plan.context;
    spec = plan.spec;
    request = plan.request;
    patcher = plan.patcher;
    layers = plan.layers;
    source = plan.source;
    modules = plan.modules;
    this.focusedConfig = focusedConfig;
  }

  public SourceFiles source() {
    return new LayeredSource(source, modules);
  }

  /** A file of {@link #source}, byte for byte. */
  public Optional<byte[]> bytes(String file) {
    return moduleWith(file).map(module -> module.files().get(file)).or(() -> source.bytes(file));
  }

  /** The user's folder that holds the file: a module's, or else the kernel's. */
  public Optional<Path> folderOf(String file) {
    return moduleWith(file)
        .map(ModuleSource::folder)
        .or(() -> Optional.ofNullable(spec.source()).filter(Files::isDirectory));
  }

  public boolean isOfModule(String file) {
    return moduleWith(file).isPresent();
  }

  private Optional<ModuleSource> moduleWith(String file) {
    return modules.stream().filter(module -> module.files().containsKey(file)).findFirst();
  }

  /**
   * This plan, once it is known to compile each of {@code paths}, which are files or folders. What
   * they need and a whole config has as modules is built in.
   */
  public KernelPlan focusOn(List<String> paths) {
    if (paths.isEmpty()) {
      return this;
    }
    List<String> names = source().fileNames();
    List<List<String>> groups = paths.stream().map(path -> filesAt(path, names)).toList();
    Path config = resolveConfig(groups.stream().flatMap(List::stream).toList());
    ConfigFile values = ConfigFile.read(config);
    KbuildGuards guards = new KbuildGuards(source, s -> !values.value(s).equals(ConfigFile.OFF));
    for (int i = 0; i < paths.size(); i++) {
      requireCompiled(paths.get(i), groups.get(i), guards);
    }
    return new KernelPlan(this, config);
  }

  private static void requireCompiled(String path, List<String> files, KbuildGuards guards) {
    Optional<String> closest =
        files.stream().min(Comparator.comparingInt(file -> guards.missing(file).size()));
    List<String> missing = closest.map(guards::missing).orElse(List.of());
    if (!missing.isEmpty()) {
      throw OzzException.badInput(
          "this config does not compile %s: %s needs %s. Put that in a fragment for --config."
              .formatted(
                  path,
                  files.size() == 1 ? "it" : closest.orElseThrow() + ", for one,",
                  missing.stream()
                      .map(symbol -> ConfigFile.line(symbol, "y"))
                      .collect(Collectors.joining(" and "))));
    }
  }

  /** What {@code patch} changed. The source must already hold it. */
  public List<ChangedLines> changesOf(String patch) {
    return patcher.changesOf(layers, patch);
  }

  /** How this plan's source differs from that of another plan for the same tree. */
  public List<ChangedLines> changesSince(KernelPlan earlier) {
    return patcher.changesBetween(earlier.layers, layers);
  }

  /** The same for every copy of a patch, and another for any other patch. */
  public String patchId(String patch) {
    return patcher.idOf(patch);
  }

  /** The same tree, config and modules, with other patches. */
  public KernelPlan withPatches(List<String> revert, List<String> apply) {
    return new KernelPlan(context, spec.withPatches(revert, apply), patcher, focusedConfig);
  }

  /** The C files of the out-of-tree modules. */
  public List<String> moduleFiles() {
    return modules.stream().flatMap(module -> module.fileNames().stream()).toList();
  }

  public KernelSpec spec() {
    return spec;
  }

  /** The headers of this source and these modules. The caller closes them. */
  public KernelHeaders headers() throws IOException {
    return KernelHeaders.open(context, source, modules);
  }

  /** For programs that are to run on this kernel. */
  public ProgramCompiler programCompiler() {
    return new ProgramCompiler(context, source, modules);
  }

  /** Builds whatever the cache lacks. */
  public Kernel build() {
    Path config = focusedConfig != null ? focusedConfig : resolveConfig(List.of());
    KernelImage image = KernelImage.build(context, spec, source, config);
    Path executor = NativeTools.executor(context, NativeSources.load("executor"));
    return new BuiltKernel(new BuiltKernel.Base(context, spec, source, image, executor), modules);
  }

  private Path resolveConfig(List<String> focus) {
    return ConfigResolver.resolve(context, spec, source, request, focus);
  }

  /** The file itself, or a folder's C files. A module's are left out: they are always compiled. */
  private List<String> filesAt(String path, List<String> names) {
    String name = Path.of(path).normalize().toString();
    String folder = name.isEmpty() ? "" : name + "/";
    List<String> files =
        names.stream().filter(f -> f.equals(name) || f.startsWith(folder)).toList();
    if (files.isEmpty()) {
      throw OzzException.badInput(
          "the source has no file or folder %s. Nearest: %s"
              .formatted(path, String.join(", ", Text.nearest(name, names, SUGGESTIONS))));
    }
    return modules.stream()
            .anyMatch(module -> module.fileNames().stream().anyMatch(files::contains))
        ? List.of()
        : files.stream().filter(file -> file.equals(name) || file.endsWith(".c")).toList();
  }
}
